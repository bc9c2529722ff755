// Nanoseconds an element for NTL's GF2E modulo z^131+z^13+z^2+z+1: product, square, inverse.
// The elements are in NTL's own form already, so it pays for no conversion.
#include <NTL/GF2E.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int, char **arguments) {
    NTL::GF2X modulus;
    for (long exponent : {131, 13, 2, 1, 0}) SetCoeff(modulus, exponent);
    NTL::GF2E::init(modulus);
    const long count = std::atol(arguments[1]);
    std::vector<NTL::GF2E> a(count), b(count), out(count);
    for (long i = 0; i < count; i++) random(a[i]), random(b[i]), random(out[i]);
    auto report = [&](auto operation) {
        const auto start = std::chrono::steady_clock::now();
        for (long i = 0; i < count; i++) operation(i);
        std::printf("%f\n", std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / count);
    };
    report([&](long i) { mul(out[i], a[i], b[i]); });
    report([&](long i) { sqr(out[i], a[i]); });
    report([&](long i) { inv(out[i], a[i]); });
}
