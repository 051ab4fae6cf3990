"""One game in one channel: its transactions, lobby, seats, deadlines and computer players."""
