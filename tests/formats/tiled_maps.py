"""Small maps in the shape of Tiled's JSON."""

import json

from engine.formats.conversion import convert
from engine.formats.files import File, Upload
from engine.formats.tiled.tiles import OWN_TILE_SET

EXAMPLE = (OWN_TILE_SET / "example.tmx").read_text()


def tiled_map(layers, axis="x", index="even", tiles=(), **more):
    size = {"tilewidth": 64, "tileheight": 56} if axis == "x" else {"tilewidth": 56, "tileheight": 64}
    shape = {"orientation": "hexagonal", "staggeraxis": axis, "staggerindex": index, "hexsidelength": 32}
    tile_sets = [{"firstgid": 1, "name": "set", "tiles": list(tiles)}]
    return size | shape | {"width": 5, "height": 4, "layers": layers, "tilesets": tile_sets} | more


def tile_layer(data, width=5, **more):
    return {"type": "tilelayer", "name": "Ground", "width": width, "height": 4, "data": data} | more


def converted(document, terrains=None):
    is_xml = isinstance(document, str)
    file = File(
        "field.tmx" if is_xml else "field.tmj", (document if is_xml else json.dumps(document)).encode()
    )
    return convert(file, Upload([file]), terrains)
