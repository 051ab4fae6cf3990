"""Conversion of the Markdown in `docs` to the subset that Discord displays."""

import re


def convert_to_discord_markdown(markdown: str) -> str:
    """Adapt `markdown` to Discord, which has no tables, images or relative links, and keeps line breaks."""
    markdown = re.sub(r"!\[.*?\]\(.*?\)", "", markdown)
    markdown = re.sub(r"\[([^\]]*)\]\((?!http)[^)]*\)", r"\1", markdown)
    markdown = re.sub(r"(?:^\|.*\n?)+", lambda match: _convert_table_to_list(match[0]), markdown, flags=re.MULTILINE)
    return re.sub(r"(?<=\S)\n *(?![-#*] |\d+\. )(?=\S)", " ", markdown).strip()


def _convert_table_to_list(markdown_table: str) -> str:
    headers, _, *rows = (
        [cell.strip() for cell in line.strip().strip("|").split("|")] for line in markdown_table.splitlines()
    )
    items = []
    for first_cell, *cells in rows:
        labelled_cells = (
            cells
            if len(cells) == 1
            else [f"{header}: {cell}" for header, cell in zip(headers[1:], cells, strict=True) if cell]
        )
        items.append(f"- **{first_cell.strip('*')}**: {'; '.join(labelled_cells)}\n")
    return "".join(items)
