"""Rendering a view of Parlamentarium as the board, hands, reports and charts."""
