"""The JSON keys of a stored type, as paths that contain no Python class or attribute name."""

SCHEMA_MODES = ("validation", "serialization")


def collect_key_paths(adapter, mode):
    """Return the path of each key in the JSON schema of `adapter`, in `mode`.

    `.key` is an object key, `[]` any array item, `[0]` a tuple item, `{}` any value of a mapping, and `<vote>`
    the union member whose `kind` is "vote".
    """
    schema = adapter.json_schema(mode=mode)
    definitions = schema.get("$defs", {})

    def generate_paths(node, path, ancestors):
        if not isinstance(node, dict):
            return
        if (reference := node.get("$ref")) and reference not in ancestors:
            yield from generate_paths(definitions[reference.rpartition("/")[2]], path, {*ancestors, reference})
        properties = node.get("properties", {})
        if kind := properties.get("kind", {}).get("const"):
            path += f"<{kind}>"
        for key, child in properties.items():
            yield f"{path}.{key}"
            yield from generate_paths(child, f"{path}.{key}", ancestors)
        for child in (*node.get("anyOf", ()), *node.get("oneOf", ()), *node.get("allOf", ())):
            yield from generate_paths(child, path, ancestors)
        for index, child in enumerate(node.get("prefixItems", ())):
            yield from generate_paths(child, f"{path}[{index}]", ancestors)
        yield from generate_paths(node.get("items"), f"{path}[]", ancestors)
        for child in (node.get("additionalProperties"), *node.get("patternProperties", {}).values()):
            yield from generate_paths(child, f"{path}{{}}", ancestors)

    return set(generate_paths(schema, "", set()))
