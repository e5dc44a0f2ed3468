import io
import zlib
from pathlib import Path
from random import Random

import pytest
from PIL import Image, ImageCms, ImageOps

import puzzles_widgets as pw
from puzzles_widgets.memory import Deck, DeckError

pytestmark = pytest.mark.filterwarnings("error")

PHONE = Path(__file__).parents[1] / "samples" / "17_phone_photos"


def photo(image=None, kind="PNG", **options):
    file = io.BytesIO()
    (image or Image.new("RGB", (8, 8), "red")).save(file, kind, **options)
    return file.getvalue()


def dealt(data, name="photo.jpg"):
    ((picture, _),) = Deck.from_files({name: data}).deal(1)
    return Image.open(io.BytesIO(picture.data))


def test_phone_photos_come_out_small_and_upright():
    pictures = {front.name: front for front, _ in Deck.load(PHONE).deal(4)}
    sizes = {name: Image.open(io.BytesIO(p.data)).size for name, p in pictures.items()}
    assert sizes == dict.fromkeys(pictures, (300, 400)) | {"blue.jpeg": (400, 300)}
    assert all(len(picture.data) < 10_000 for picture in pictures.values())


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", [1, 2, 3, 6, 8])
def test_rotation_is_applied_and_metadata_dropped(kind, orientation):
    image = Image.new("RGB", (900, 600), "white")
    image.paste("black", (0, 0, 450, 300))
    exif = Image.Exif()
    exif.update({0x0112: orientation, 0x010F: "Secret camera"})
    data = photo(image, kind, exif=exif)
    expected = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    shown = dealt(data)

    def dark_corners(image):
        return [level < 128 for level in image.convert("L").resize((2, 2)).tobytes()]

    assert dark_corners(shown) == dark_corners(expected)
    assert (shown.width > shown.height) == (orientation < 5)
    assert not {"exif", "xmp", "icc_profile"} & set(shown.info)


@pytest.mark.parametrize(
    ("image", "kind", "colour"),
    [
        (Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "JPEG", (255, 0, 0, 255)),
        (Image.new("I;16", (8, 8), 128 * 257), "PNG", (128, 128, 128, 255)),
        (Image.new("RGBA", (8, 8), (0, 0, 255, 128)), "PNG", (0, 0, 255, 128)),
        (Image.new("RGB", (8, 8), "blue").convert("P"), "GIF", (0, 0, 255, 255)),
        (Image.new("1", (5000, 1), 1), "BMP", (255, 255, 255, 255)),
    ],
)
def test_colours_survive(image, kind, colour):
    assert dealt(photo(image, kind)).convert("RGBA").getpixel((0, 0)) == pytest.approx(
        colour, abs=4
    )


@pytest.mark.parametrize(
    "profile",
    [ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), b"damaged"],
    ids=len,
)
def test_a_colour_profile_is_applied_and_dropped(profile):
    shown = dealt(photo(icc_profile=profile))
    assert shown.getpixel((0, 0)) == pytest.approx((255, 0, 0), abs=4)
    assert "icc_profile" not in shown.info


def test_labels_are_file_names_without_the_extension():
    deck = Deck.from_files({"cafe\u0301.PNG": photo(), "../a/St. Paul.jpg": photo()}, labels=True)
    assert {label for _, label in deck} == {"café", "St. Paul"}


def test_a_path_is_a_face():
    ((word, picture),) = Deck({"red": PHONE / "red.JPG"}).deal(1)
    assert (word, picture.name, picture.media_type) == ("red", "red.JPG", "image/webp")


def test_only_the_photos_that_are_dealt_are_decoded(monkeypatch):
    decoded = []
    monkeypatch.setattr(Image.Image, "thumbnail", lambda image, size: decoded.append(image))
    cut_short = photo(Image.effect_noise((64, 64), 50))[:-500]
    broken = Deck.from_files({"cut.png": cut_short})
    Deck.from_files({f"{n}.png": photo() for n in range(30)}).deal(3, Random(0))
    assert len(decoded) == 3
    with pytest.raises(DeckError, match=r"cut\.png is damaged"):
        broken.deal(1)


def test_copies_of_one_photo_match_each_other():
    faces = Deck.from_files({"a.png": photo(), "a copy.png": photo()}).deal(2)
    assert pw.Match(pw.MemoryGame(2, faces=faces), moves=[0, 1, 2, 3]).is_over
    assert len({face for pair in faces for face in pair}) == 1


def test_a_game_with_photos_can_be_saved():
    match = pw.run_match(pw.MemoryGame(2, faces=Deck.load(PHONE, labels=True).deal(2)), ["hard"])
    assert pw.Match.from_json(match.to_json()) == match


def claiming(width, height):
    data = photo()
    header = b"IHDR" + width.to_bytes(4, "big") + height.to_bytes(4, "big") + data[24:29]
    return data[:12] + header + zlib.crc32(header).to_bytes(4, "big") + data[33:]


def test_the_pixel_limit_is_checked_in_the_header():
    assert len(Deck.from_files({"big.png": claiming(5_000, 5_000)})) == 1
    for height, limit in [(10_401, "52 megapixels for PNG"), (1_000_000, "100 megapixels")]:
        with pytest.raises(DeckError, match=rf"big\.png is over the limit of {limit}"):
            Deck.from_files({"big.png": claiming(5_000, height)})


@pytest.mark.parametrize(("progressive", "limit"), [(False, 100), (True, 52)])
def test_a_jpeg_may_be_larger(progressive, limit):
    def jpeg(height):
        data = photo(kind="JPEG", progressive=progressive)
        size = height.to_bytes(2, "big") + (10_000).to_bytes(2, "big")
        return {"big.jpg": data.replace(b"\x11\x08\x00\x08\x00\x08", b"\x11\x08" + size)}

    assert len(Deck.from_files(jpeg(limit * 100))) == 1
    with pytest.raises(DeckError, match=f"limit of {limit} megapixels"):
        Deck.from_files(jpeg(limit * 100 + 1))


def test_avif_is_read():
    shown = dealt(photo(kind="AVIF"), "red.avif")
    assert shown.getpixel((0, 0)) == pytest.approx((255, 0, 0), abs=6)


def test_other_files_among_photos(tmp_path):
    with pytest.raises(DeckError, match="no photos"):
        Deck.load(tmp_path)
    (tmp_path / "notes.txt").write_text("a,b")
    (tmp_path / "a.png").write_bytes(photo())
    (tmp_path / "b.svg").write_text("<svg/>")
    with pytest.warns(UserWarning, match=r"Left out file 2 \(b\.svg"):
        deck = Deck.load(tmp_path)
    (tmp_path / "a.png").unlink()
    with pytest.raises(DeckError, match=r"a\.png cannot be opened"):
        deck.deal(1)
    (tmp_path / "c.jpg").write_text("not a photo")
    with pytest.raises(DeckError, match=r"c\.jpg is damaged"):
        Deck.load(tmp_path)
