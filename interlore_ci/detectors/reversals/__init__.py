"""New decisions that overturn a standing record."""

from interlore_ci.detectors.reversals.log import RecordLog
from interlore_ci.detectors.reversals.profile import Profile, record_profile

__all__ = ["Profile", "RecordLog", "record_profile"]
