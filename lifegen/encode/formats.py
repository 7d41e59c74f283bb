"""The encoder for each format. Each is imported only when it is wanted."""

from importlib import import_module

from lifegen.encode.encoder import Encoder, Encoding

_ENCODERS = {
    "mp4": ("video", "Mp4Encoder"),
    "webm": ("video", "WebmEncoder"),
    "gif": ("gif", "GifEncoder"),
    "webp": ("webp", "WebpEncoder"),
    "apng": ("png", "ApngEncoder"),
    "png": ("png", "PngEncoder"),
    "sequence": ("png", "SequenceEncoder"),
}


def start_encoder(format: str, encoding: Encoding) -> Encoder:
    module, name = _ENCODERS[format]
    encoder: Encoder = getattr(import_module(f"lifegen.encode.{module}"), name)(encoding)
    return encoder
