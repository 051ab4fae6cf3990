"""The pydantic configuration that keeps a stored key when its field has another name."""

from pydantic import ConfigDict

ALIASED_FIELDS = ConfigDict(validate_by_name=True, serialize_by_alias=True)
"""Required on each stored class with a `Field(alias=...)`. Python uses the field name, and JSON uses the alias."""
