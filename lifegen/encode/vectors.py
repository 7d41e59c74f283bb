"""Defines the encoder of SVG and PDF stills."""

from lifegen.base.rendered import RenderedFrame
from lifegen.encode.encoder import Encoder


class VectorEncoder(Encoder):
    """Has the frame's renderer write the file, since only it has the shapes behind the pixels."""

    def add(self, frame: RenderedFrame) -> None:
        encoding = self.encoding
        frame.write_vectors(encoding.path, encoding.format.suffix, encoding.fingerprint)
