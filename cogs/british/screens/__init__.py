"""Renderers for the British game's boards, hands, reports and charts."""
