"""Operations across sessions: loading and lookup, erasure of user data, and export."""
