"""Why a move was rejected, as data. Each module has a formatter of the same name in `text`.

The reasons that `House` itself raises are in `model.reasons`.
"""
