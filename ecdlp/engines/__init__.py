"""The machines that run walks. Each gives the same records for the same job."""
