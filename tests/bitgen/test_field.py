"""bitgen.Field and traced functions, against galois."""

import pickle
from random import Random

import galois
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bitgen
from bitgen.targets import TARGETS
from tests.support.oracle import galois_field
from tests.support.tools import build_program, checked, need_processor


def oracle_of(field):
    return galois_field(sum(1 << exponent for exponent in field.modulus))


def to_limbs(values, m):
    return np.array([[value >> shift & 2**64 - 1 for shift in range(0, m, 64)] for value in values], np.uint64)


def dense_modulus(m):
    random = Random(m)
    while not (poly := galois.Poly.Int(1 << m | random.getrandbits(m) | 1)).is_irreducible():
        pass
    return poly.nonzero_degrees


@pytest.mark.parametrize("name", [2, 13, 64, 65, 128, 131, "dense"])
def test_arithmetic(name):
    field = bitgen.Field(dense_modulus(67) if name == "dense" else name)
    oracle = oracle_of(field)
    element = st.integers(1, 2**field.m - 1)

    @given(st.lists(st.tuples(element, element), min_size=1, max_size=8))
    def check(pairs):
        a, b = map(list, zip(*pairs, strict=True))
        assert field.add(a, b) == (oracle(a) + oracle(b)).tolist()
        assert field.mul(a, b) == (oracle(a) * oracle(b)).tolist()
        assert field.square(a) == (oracle(a) ** 2).tolist()
        assert field.inverse(a) == (oracle(a) ** -1).tolist()

    check()


def test_the_largest_degree():
    field, random = bitgen.Field(571), Random(0)
    a, b = ([random.getrandbits(571) for _ in range(5)] for _ in range(2))
    assert field.mul(a, b) == (oracle_of(field)(a) * oracle_of(field)(b)).tolist()


@pytest.mark.parametrize("backend", TARGETS)
def test_every_length_and_form_of_batch(backend):
    need_processor(backend)
    field, random = bitgen.Field(65, backend=backend), Random(0)
    oracle = oracle_of(field)
    a, b = ([random.getrandbits(65) for _ in range(1100)] for _ in range(2))
    expected = (oracle(a) * oracle(b)).tolist()
    for n in (0, 1, 63, 64, 65, 511, 512, 513, 1100):
        assert field.mul(a[:n], b[:n]) == expected[:n]
        assert field.mul(field.slice(a[:n]), field.slice(b[:n])).ints() == expected[:n]
    assert field.mul(tuple(a), b) == tuple(expected)
    assert field.mul(a, field.slice(b)) == expected
    product = field.mul(to_limbs(a, 65)[::-2], np.asfortranarray(to_limbs(b[::-2], 65)))
    assert product.dtype == np.uint64
    assert np.array_equal(product, to_limbs(expected[::-2], 65))
    assert np.array_equal(field.mul(bitgen.Field(65, backend="c").slice(a), b).limbs(), to_limbs(expected, 65))
    grid = field.mul(oracle(a).reshape(11, 100), oracle(b).reshape(11, 100))
    assert type(grid) is oracle
    assert np.array_equal(grid, oracle(expected).reshape(11, 100))


def test_arrays_of_small_elements():
    field = pickle.loads(pickle.dumps(bitgen.Field("x^8+x^4+x^3+x+1")))
    oracle = oracle_of(field)
    a = np.arange(256, dtype=np.uint8)
    assert field == bitgen.Field(8)
    assert field.mul(a, a[::-1]).dtype == np.uint8
    assert field.mul(a, a[::-1]).tolist() == (oracle(a) * oracle(a[::-1])).tolist()
    assert field.square(oracle(0x57)) == oracle(0x57) ** 2
    assert bitgen.Field(13).square(a).tolist() == bitgen.Field(13).square(range(256))


def test_data_stays_sliced_through_a_chain():
    field = bitgen.Field(13)
    x = field.slice(range(1, 700))
    assert field.mul(field.inverse(field.square(x)), field.mul(x, x)).ints() == [1] * 699


@pytest.mark.parametrize("form", [list, lambda a: to_limbs(a, 65), bitgen.Field(65).slice])
def test_inverting_zero_names_the_index(form):
    with pytest.raises(ZeroDivisionError, match="index 600"):
        bitgen.Field(65).inverse(form([2**64] * 600 + [0, 1, 0]))


@pytest.mark.parametrize(
    ("a", "cause"),
    [
        ([1, 2**13], r"a\[1\] is out of range"),
        ([1, -1], r"a\[1\] is out of range"),
        ([2**64, 1], r"a\[0\] is out of range"),
        (np.array([1, -1]), r"a\[1\] is out of range"),
        (np.array([[1], [2**13]], np.uint64), r"a\[1\] is out of range"),
        ([1, 2.0], r"a\[1\] must be an integer"),
        (np.ones((2, 2), np.uint64), r"shape \(n, 1\)"),
        (np.ones((2, 1)), "float64"),
        ([1, 2, 3], "unequal lengths: a has 3, b has 2"),
        (5, "must be a batch"),
        (galois_field(0b1011)([1, 2]), "another field"),
    ],
)
def test_bad_batches(a, cause):
    with pytest.raises(bitgen.InputError, match=cause):
        bitgen.Field(13).mul(a, [1, 2])


def test_bad_fields_and_slices():
    for name, cause in (("x^4+x^2+1", "reducible"), (572, "degree"), (1.5, "a field is"), (None, "a field is")):
        with pytest.raises(bitgen.InputError, match=cause):
            bitgen.Field(name)
    with pytest.raises(bitgen.InputError, match="another field"):
        bitgen.Field([4, 1, 0]).square(bitgen.Field([4, 3, 0]).slice([1]))


def test_a_traced_formula():
    field = bitgen.Field(13)
    oracle = oracle_of(field)

    @field.trace(flag=1)
    def formula(x, int, flag):
        return flag[0].select(x**5 / int - 0x1234, 3 * x**-2), (x + int).is_zero(), x.bits()[2:6]

    x, y, flags = [5, 77, 8000, 9], [6, 77, 1, 4000], [1, 1, 0, 0]
    chosen = np.where(flags, oracle(x) ** 5 / oracle(y) - oracle(0x1234), oracle(3) * oracle(x) ** -2)
    assert formula(x, y, flags) == (chosen.tolist(), [0, 1, 0, 0], [value >> 2 & 15 for value in x])


def test_the_aes_s_box_traced_run_and_emitted(tmp_path):
    @bitgen.Field(8).trace
    def sbox(x):
        b = x.inverse().bits()
        return [b[i] ^ b[i - 4] ^ b[i - 3] ^ b[i - 2] ^ b[i - 1] ^ (0x63 >> i & 1) for i in range(8)]

    assert sbox([0x00, 0x01, 0x53, 0xFF]) == [0x63, 0x7C, 0xED, 0x16]  # FIPS 197, figure 7
    main = """int main(void) {
        uint64_t value = 0x53;
        aes_word x[8];
        aes_pack(x, &value, 8, 1), aes_sbox(x, x), aes_unpack(&value, x, 8, 1);
        return value != 0xed || aes_selftest();
    }\n"""
    checked(*build_program("c", sbox.emit("c", prefix="aes") + main, tmp_path))
    assert sbox.emit("blif").count(".names") == sbox.stats("blif")["gates"] <= sbox.stats()["gates"]


def test_a_function_over_bits():
    @bitgen.trace(a=70, b=70)
    def add(a, b):
        total, carry = [], 0
        for p, q in zip(a, b, strict=True):
            total.append(p ^ q ^ carry)
            carry = (p ^ q).select(carry, p)
        return [*total, carry]

    random = Random(0)
    a, b = ([2**70 - 1] + [random.getrandbits(70) for _ in range(600)] for _ in range(2))
    assert add(a, b) == [x + y for x, y in zip(a, b, strict=True)]
    assert add.stats(gates=3)["gates"] == 2 * 70


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda a: a if a.is_zero() else a * a, "select"),
        (lambda a: a == 0, "is_zero"),
        (lambda a: a + 2**13, "not an element"),
        (lambda a: a * 1.5, "float"),
        (lambda a: a + a.is_zero(), "Bit"),
        (lambda a: None, "returns elements"),
        (lambda: 1, "arguments"),
    ],
)
def test_what_cannot_be_traced(function, cause):
    with pytest.raises(bitgen.InputError, match=cause):
        bitgen.Field(13).trace(function)


def test_a_sliced_batch_can_be_copied():
    field = bitgen.Field(13)
    copies = [pickle.loads(pickle.dumps(field.slice(range(600)))) for _ in range(8)]
    assert all(field.square(copy).ints() == field.square(range(600)) for copy in copies)


def test_galois_polynomials_and_arrays_of_bits():
    aes = galois_field(0x11B)
    field = bitgen.Field(aes.irreducible_poly)
    assert field.modulus == (8, 4, 3, 1, 0)
    chosen = field.trace(lambda s, x: s[0].select(x, x * x), s=1)(galois.GF2([0, 1]), aes([2, 3]))
    assert (type(chosen), chosen.tolist()) == (np.ndarray, [4, 3])


def test_headers_of_two_fields_have_two_guards():
    texts = [bitgen.Field([7, k, 0]).trace(lambda a, b: a * b).emit("c", header=True) for k in (1, 6)]
    assert len({next(line for line in text.splitlines() if "#ifndef" in line) for text in texts}) == 2
    assert "x^7+x^6+1" in texts[1]


def test_bits_need_widths():
    with pytest.raises(bitgen.InputError, match="b=8"):
        bitgen.trace(lambda a, b: a, a=3)
