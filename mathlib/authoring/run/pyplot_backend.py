"""The Matplotlib backend of a page's process, where `plt.show()` shows the open figures on the page."""

from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg

from mathlib.authoring.run.figures import show_figures


class Manager(FigureManagerBase):
    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        show_figures()


class FigureCanvas(FigureCanvasAgg):
    manager_class = Manager
