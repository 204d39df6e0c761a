"""A 3D stage: objects side by side that turn together under an orthographic camera.

This is the only module that imports pythreejs. Its own controls tell Python nothing until the mouse
is released, so a transparent layer over the picture takes the input instead. Where the browser has
no WebGL, that layer draws the picture too.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypedDict

import anywidget
import ipywidgets
import numpy as np
import pythreejs as three
import traitlets
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.transform import Rotation

from workbench.widgets import script
from workbench.widgets.lifetime import close_tree

Floats = NDArray[np.floating]

_MAX_PIXELS = 2400


class Look(NamedTuple):
    """A flat colour that takes no light, seen from both sides."""

    colour: str


class _FlatMesh(TypedDict):
    """A mesh as the browser's ``drawFlat`` takes it: points and normals of float32, and faces of uint32."""

    bay: int
    points: bytes
    normals: bytes
    faces: bytes
    colour: str
    opacity: float
    lit: bool


class _Grip(anywidget.AnyWidget):
    _esm = script("stage.js")

    quaternion = traitlets.Tuple(default_value=(0.0, 0.0, 0.0, 1.0)).tag(sync=True)
    extent = traitlets.Float(1).tag(sync=True)
    labels = traitlets.List(traitlets.Unicode()).tag(sync=True)
    caption = traitlets.Unicode().tag(sync=True)
    handles: traitlets.List[list[float]] = traitlets.List().tag(sync=True)
    dragged: traitlets.List[float] = traitlets.List(help="A handle's index, then its x, y and z.").tag(sync=True)
    pixels: traitlets.List[int] = traitlets.List([510, 190]).tag(sync=True)
    flat = traitlets.Bool(False, help="Set by a browser that has no WebGL.").tag(sync=True)
    meshes: traitlets.List[_FlatMesh] = traitlets.List(help="What such a browser is to draw.").tag(sync=True)


class Stage(ipywidgets.Box):
    """A row of bays, each with one object at its centre.

    Parameters
    ----------
    colours
        One for each mesh.
    bays
        By default, one for each mesh. With fewer, meshes share them.
    on_turn
        Called during a drag with the rotation matrix.
    on_move
        Called with a handle's index and its new position in the object's frame.
    """

    def __init__(
        self,
        colours: Sequence[str | Look],
        on_turn: Callable[[Floats], None],
        on_move: Callable[[int, Floats], None] = lambda index, position: None,
        bays: int | None = None,
    ) -> None:
        self._bays = bays or len(colours)
        self._grip = _Grip()
        self._grip.add_class("wb-grip")
        self._meshes = [_empty_mesh(colour) for colour in colours]
        self._links = [ipywidgets.jsdlink((self._grip, "quaternion"), (mesh, "quaternion")) for mesh in self._meshes]
        # Lights are the camera's children, so that they stay with the viewer.
        key_light = three.DirectionalLight(position=(-4, 6, 0), intensity=0.75)
        self._camera = three.OrthographicCamera(near=0.1, far=20, position=(0, 0, 10), children=[key_light])
        fill_light = three.AmbientLight(intensity=0.42)
        scene = three.Scene(children=[*self._meshes, self._camera, fill_light], background=None)
        self._renderer = three.Renderer(scene, self._camera, antialias=True, alpha=True, clearOpacity=0)
        super().__init__([self._renderer, self._grip])
        self.add_class("wb-stage")
        self._fit()
        self._grip.observe(lambda _: self._fit(), "pixels")
        self._grip.observe(lambda _: self._go_flat(), "flat")
        self._turned_by_hand = self.rotation
        self._grip.observe(lambda _: self._report_turn(on_turn), "quaternion")
        self._grip.observe(lambda change: on_move(change.new[0], np.array(change.new[1:])), "dragged")

    @property
    def rotation(self) -> Floats:
        """The matrix that takes an object's points to the viewer's frame."""
        return Rotation.from_quat(self._grip.quaternion).as_matrix()

    def turn_to(self, rotation: Floats) -> None:
        """Turn every object. A rotation that came from the hand is not sent back, where it would fight the drag."""
        if not np.allclose(rotation, self.rotation, atol=1e-9):
            self._turned_by_hand = rotation
            quaternion = Rotation.from_matrix(rotation).as_quat()
            self._grip.quaternion = tuple(quaternion.tolist())

    def put(self, bay: int, points: Floats, normals: Floats, faces: NDArray[np.integer]) -> None:
        """Put a mesh in a bay. If it has the same faces as the last, only its points are sent."""
        mesh = self._meshes[bay]
        arrays = {"position": np.array(points, np.float32), "normal": np.array(normals, np.float32)}
        index = np.array(faces, np.uint32).ravel()
        old = mesh.geometry
        if old.index is not None and np.array_equal(old.index.array, index):
            for name, array in arrays.items():
                old.attributes[name].array = array
        else:
            attributes = {name: three.BufferAttribute(array, normalized=False) for name, array in arrays.items()}
            mesh.geometry = three.BufferGeometry(
                attributes=attributes, index=three.BufferAttribute(index, normalized=False)
            )
            close_tree(old)
        self._send_flat()

    def frame(self, extent: float, labels: Sequence[str], handles: ArrayLike = (), caption: str = "") -> None:
        """Set the radius that a bay shows, its label, the first bay's points that can be dragged, and a caption."""
        with self._grip.hold_sync():
            self._grip.extent = extent
            self._grip.labels = list(labels)
            self._grip.caption = caption
            self._grip.handles = np.asarray(handles).tolist()
        for mesh in self._meshes:
            mesh.scale = (1 / extent,) * 3

    def tint(self, bay: int, colour: str | None = None, opacity: float = 1) -> None:
        """Change a mesh's colour, or make it see-through."""
        material = self._meshes[bay].material
        with material.hold_sync():
            material.color = colour or material.color
            material.opacity = opacity
            material.transparent = opacity < 1
            material.depthWrite = opacity == 1
        self._send_flat()

    def reveal(self, bay: int, visible: bool) -> None:
        """Show or hide what is in a bay."""
        self._meshes[bay].visible = visible
        self._send_flat()

    def parts(self) -> list[ipywidgets.Widget]:
        """The widgets that it holds outside its children."""
        return [*self._links, self._renderer]

    def _go_flat(self) -> None:
        self.children = [self._grip]
        self._send_flat()

    def _send_flat(self) -> None:
        if self._grip.flat:
            drawn = [(index, mesh) for index, mesh in enumerate(self._meshes) if mesh.visible and mesh.geometry.index]
            self._grip.meshes = [_described(mesh, index % self._bays) for index, mesh in drawn]

    def _report_turn(self, on_turn: Callable[[Floats], None]) -> None:
        if not np.allclose(self.rotation, self._turned_by_hand, atol=1e-9):
            self._turned_by_hand = self.rotation
            on_turn(self._turned_by_hand)

    def _fit(self) -> None:
        """Match the picture to the page. One unit of the scene is the radius of the largest circle in a bay."""
        width, height = (min(max(int(side), 1), _MAX_PIXELS) for side in self._grip.pixels)
        bays = self._bays
        unit = min(width / bays, height) / 2
        with self._camera.hold_sync():
            self._camera.left = -width / unit / 2
            self._camera.right = width / unit / 2
            self._camera.bottom = -height / unit / 2
            self._camera.top = height / unit / 2
        for index, mesh in enumerate(self._meshes):
            share_across = (index % bays + 0.5) / bays
            mesh.position = ((share_across - 0.5) * width / unit, 0, 0)
        with self._renderer.hold_sync():
            self._renderer.width = width
            self._renderer.height = height


def _empty_mesh(colour: str | Look) -> three.Mesh:
    if isinstance(colour, Look):
        material = three.MeshBasicMaterial(color=colour.colour, side="DoubleSide")
    else:
        material = three.MeshPhongMaterial(color=colour, specular="#3a3a3a", shininess=45, side="DoubleSide")
    return three.Mesh(three.BufferGeometry(), material, frustumCulled=False)


def _described(mesh: three.Mesh, bay: int) -> _FlatMesh:
    return {
        "bay": bay,
        "points": mesh.geometry.attributes["position"].array.tobytes(),
        "normals": mesh.geometry.attributes["normal"].array.tobytes(),
        "faces": mesh.geometry.index.array.astype(np.uint32).tobytes(),
        "colour": mesh.material.color,
        "opacity": mesh.material.opacity,
        "lit": isinstance(mesh.material, three.MeshPhongMaterial),
    }
