"""What each tile of a map's tile sets stands for."""

import posixpath
import re
from dataclasses import dataclass, field
from importlib.resources import files
from typing import NamedTuple

from engine.formats.files import Companions, File, FileError
from engine.formats.tiled.document import Tile, TiledMap, TileSet, read_document
from engine.napoleonic.battlefield.figures import TERRAIN_NAMES
from engine.napoleonic.battlefield.ground import LEVELS

OWN_TILE_SET = files(__package__) / "tile_set"
LETTERS = {name: letter for letter, name in TERRAIN_NAMES.items()}
SCENERY = "scenery"
"""Chosen for a tile that changes nothing."""

_FLIP_BITS = 0xF000_0000
_MOST_TILE_SETS = 100
_OTHER_WORDS = {
    "clear": "grass grassland plain plains meadow sand desert",
    "field": "fields crops wheat corn farmland",
    "orchard": "vineyard vines",
    "forest": "wood woods tree trees",
    "marsh": "swamp bog",
    "rough": "hill hills rocks scrub mountain mountains",
    "building": "house farm",
    "village": "town city",
    "chateau": "castle",
    "water": "sea ocean lake river",
}
_GUESSES = {word: name for name in LETTERS for word in (name, *_OTHER_WORDS.get(name, "").split())}


@dataclass
class UnnamedTile:
    """A tile that names no terrain of ours."""

    key: str
    """Its tile set's name and its id, such as `meadows:7`."""
    hint: str
    """What the tile set does say of it."""
    guess: str
    """A terrain's name, or empty."""
    hexes: list[tuple[int, int]] = field(default_factory=list)


@dataclass(frozen=True)
class Meaning:
    letter: str | None = None
    level: int | None = None
    unnamed: UnnamedTile | None = None


class _Listed(NamedTuple):
    first: int
    name: str
    tiles: dict[int, Tile]
    alignment: str


class Legend:
    def __init__(self, tiled: TiledMap, file: File, companions: Companions) -> None:
        if len(tiled.tilesets) > _MOST_TILE_SETS:
            raise FileError(
                file.name, f"the map is over the limit of {_MOST_TILE_SETS} tile sets.", tiled.line
            )
        self._sets: list[_Listed] = []
        for listed in sorted(tiled.tilesets, key=lambda each: each.firstgid):
            tile_set = read_document(_file_of(listed, file, companions), TileSet) if listed.source else listed
            name = tile_set.name[:100] or "tiles"
            if any(name == other.name for other in self._sets):
                name += f"@{listed.firstgid}"
            tiles = {tile.id: tile for tile in tile_set.tiles}
            self._sets.append(_Listed(listed.firstgid, name, tiles, tile_set.objectalignment))
        self._meanings: dict[int, Meaning] = {}

    @property
    def unnamed(self) -> list[UnnamedTile]:
        return [meaning.unnamed for _, meaning in sorted(self._meanings.items()) if meaning.unnamed]

    def meaning_of(self, number: int) -> Meaning:
        """Raises ValueError, with the cause, for a tile that cannot be used."""
        number &= ~_FLIP_BITS
        if number not in self._meanings:
            self._meanings[number] = self._look_up(number)
        return self._meanings[number]

    def object_tile(self, number: int) -> tuple[Tile, str]:
        """The tile that an object shows, and the point that it hangs from, such as `topleft`."""
        tile_set, tile = self._find(number & ~_FLIP_BITS)
        return tile, "bottomleft" if tile_set.alignment in ("", "unspecified") else tile_set.alignment

    def _find(self, number: int) -> tuple[_Listed, Tile]:
        holders = [each for each in self._sets if each.first <= number]
        if not holders:
            raise ValueError(f"uses tile {number}, which is in none of the map's tile sets")
        tile_set = holders[-1]
        return tile_set, tile_set.tiles.get(number - tile_set.first) or Tile(id=number - tile_set.first)

    def _look_up(self, number: int) -> Meaning:
        tile_set, tile = self._find(number)
        key, level = f"{tile_set.name}:{tile.id}", tile.value("level") or tile.value("height")
        if level and level not in map(str, range(len(LEVELS))):
            raise ValueError(
                f"uses tile {key}, whose level is '{level[:20]}' and not from 0 to {len(LEVELS) - 1}"
            )
        words = (tile.value("terrain").lower(), tile.kind)
        letter = next(
            (LETTERS.get(word, word) for word in words if word in LETTERS or word in TERRAIN_NAMES), None
        )
        if letter or (level and not tile.value("terrain")):
            return Meaning(letter, int(level) if level else None)
        hint = ", ".join(filter(None, (*words, posixpath.basename(tile.image))))[:200]
        guess = next((_GUESSES[word] for word in re.findall("[a-z]+", hint.lower()) if word in _GUESSES), "")
        return Meaning(None, int(level) if level else None, UnnamedTile(key, hint, guess))


def _file_of(tile_set: TileSet, map_file: File, companions: Companions) -> File:
    if found := companions.find(tile_set.source, map_file):
        return found
    name = posixpath.basename(tile_set.source.replace("\\", "/"))
    if name == "battlefield.tsx":
        return File(name, (OWN_TILE_SET / name).read_bytes())
    cause = f"it needs the tile set {tile_set.source[:200]}, which cannot be found. Send it too."
    raise FileError(map_file.name, cause, tile_set.line)
