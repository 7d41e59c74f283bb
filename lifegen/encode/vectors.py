"""Defines the encoder of SVG and PDF stills."""

from lifegen.base.rendered import RenderedFrame
from lifegen.encode.encoder import Encoder


class VectorEncoder(Encoder):
    """Has the frame's renderer write the file, since only it has the shapes behind the pixels."""

    def add(self, frame: RenderedFrame) -> None:
        frame.write_vectors(self.encoding.path, self.encoding.format.suffix, self.encoding.stamp)
