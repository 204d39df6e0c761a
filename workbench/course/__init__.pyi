from .checking import passes as passes
from .diagrams import diagram as diagram
from .questions import answer_key as answer_key
from .questions import check as check
from .questions import class_task as class_task
from .tryouts.lab import try_out as try_out
