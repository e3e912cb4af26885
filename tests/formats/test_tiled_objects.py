"""Objects lie where Tiled draws them, and are what Tiled shows them to be."""

import pytest

from tests.formats.tiled_maps import EXAMPLE, converted, tile_layer, tiled_map
from tests.formats.tiller_files import cases

CENTRE_OF_2_1 = {"x": 128, "y": 112}


def with_objects(*objects, layer="Things", **more):
    layers = [tile_layer([1] * 20), {"type": "objectgroup", "name": layer, "objects": list(objects)}]
    return converted(tiled_map(layers, **more))


def labels(conversion):
    return [(label["text"], label["at"]) for label in conversion.setup["map"].get("labels", [])]


def test_odd_sizes_are_rounded_down_as_tiled_rounds_them():
    # Tiled steps 23 across and 26 down here, not 23.5 and 27.
    far = {"type": "objectgroup", "objects": [{"name": "Far", "x": 59 * 23 + 15, "y": 59 * 26 + 13}]}
    size = {"width": 60, "height": 60, "tilewidth": 32, "tileheight": 27, "hexsidelength": 15}
    conversion = converted(tiled_map([tile_layer([1] * 3600, width=60, height=60), far], **size))
    assert labels(conversion) == [("Far", "59,59")]


def test_a_hidden_object_is_left_out():
    conversion = converted(EXAMPLE.replace('type="path"', 'type="path" visible="0"'))
    assert [road["kind"] for road in conversion.setup["map"]["roads"]] == ["road"]
    assert cases(conversion, "Hidden objects") == ["path, on the layer Features"]


def test_a_tile_object_has_its_tiles_class_and_properties_unless_it_has_its_own():
    worth = [{"name": "points", "value": 75}, {"name": "owner", "value": "french"}]
    flag = {"gid": 0x8000_0002, "x": 96, "y": 140, "width": 64, "height": 56, "properties": worth[:1]}
    tile = {"id": 1, "type": "objective", "properties": [{"name": "points", "value": 10}, worth[1]]}
    conversion = with_objects(flag, flag | {"type": "place", "name": "Mill"}, tiles=[tile])
    assert conversion.setup["objectives"] == [{"at": "2,1", "points": 75, "owner": "french"}]
    assert labels(conversion) == [("Mill", "2,1")]


@pytest.mark.parametrize(
    ("alignment", "x", "y"),
    [
        ("unspecified", 68, 172),
        ("topleft", 68, 52),
        ("center", 128, 112),
        ("right", 188, 112),
        ("top", 128, 52),
    ],
)
def test_a_tile_object_hangs_from_the_point_that_its_tile_set_names(alignment, x, y):
    mill = {"name": "Mill", "gid": 1, "x": x, "y": y, "width": 120, "height": 120}
    assert labels(with_objects(mill, tilesets=[{"objectalignment": alignment}])) == [("Mill", "2,1")]


def test_a_text_object_is_a_name_on_the_map():
    assert labels(with_objects(CENTRE_OF_2_1 | {"text": {"text": "Mill\nLane"}})) == [("Mill Lane", "2,1")]
    as_xml = EXAMPLE.replace('name="Mill Pond" ', "").replace("<point/></o", "<text>The Mere</text></o")
    assert labels(converted(as_xml)) == [("The Mere", "2,7")]


def test_a_rectangle_on_a_layer_of_walls_is_walled_round():
    yard = {"x": 106, "y": 88, "width": 44, "height": 48}
    sides = with_objects(yard, layer="High walls").setup["map"]["hexsides"]
    assert [(side["kind"], "2,1" in side["between"]) for side in sides] == [("high-wall", True)] * 6


def test_the_report_names_objects_whose_templates_were_not_opened():
    conversion = with_objects(CENTRE_OF_2_1 | {"name": "Mill", "template": "objective.tx"})
    assert cases(conversion, "Detach") == ["Mill, on the layer Things"]
