"""A lab on whose images the user can test herself."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import ipywidgets

from workbench.images.task import ImageTask
from workbench.labs.framework.lab import Lab
from workbench.labs.framework.settings import Changes, Settings
from workbench.widgets import controls

if TYPE_CHECKING:
    from workbench.labs.experiment.lab import Experiment


class SelfTestLab(Lab[Settings]):
    """While she is tested, the experiment takes the lab's place."""

    def __init__(self, changes: Changes) -> None:
        self._experiment: Experiment | None = None
        self._tested: Hashable = None
        super().__init__(changes)
        self.add_class("wb-plots-first").add_class("wb-images")
        back = controls.button("← Back to the lab", "Your run is kept", lambda: self.remove_class("wb-testing"))
        self._test = controls.box("wb-test", back)
        self.children += (self._test,)

    def close(self) -> None:
        """Stop its work and free all of its widgets."""
        if self._experiment:
            self._experiment.close()
        super().close()

    def _to_test(self) -> tuple[ImageTask, Hashable]:
        """The task as it is set, and what is equal for as long as that is the same."""
        raise NotImplementedError

    def _test_button(self) -> ipywidgets.Button:
        return controls.button(
            "Test yourself", "Find your own efficiency on this", lambda: self._attempt(self._begin_test)
        )

    def _begin_test(self) -> None:
        """A run goes on where it was, if the task is still the same."""
        # It brings pandas, which the lab's first picture can do without.
        from workbench.labs.experiment.lab import Experiment

        task, wanted = self._to_test()
        if wanted != self._tested:
            experiment = Experiment(task)
            if self._experiment:
                self._experiment.close()
            self._experiment = experiment
            self._tested = wanted
            self._test.children = self._test.children[0], experiment
        self.add_class("wb-testing")
