"""Putting a room on the network, and taking it off."""

from workbench.classroom import relays
from workbench.classroom.listener import Listener
from workbench.classroom.reaches import Reach
from workbench.classroom.room import Room
from workbench.classroom.routes import Front, Service

USUAL_PORT = 8765
FAREWELL_SECONDS = 3


class Host:
    """The server of one open room. With no ``port`` it keeps the room's last, if that is free."""

    def __init__(self, room: Room, front: Front, reach: Reach, port: int | None) -> None:
        self.reach = reach
        self._service = Service(room, front)
        wanted = (room.port or USUAL_PORT) if port is None else port
        application = self._service.application(reach.prefix)
        self._listener = Listener(application, reach.ip, wanted, port is not None, on_stop=self._leave)
        try:
            room.listening_at(reach.ip, self._listener.port)
            if reach.is_relayed:
                relays.add(self._service.key, relays.Relayed(self._listener.port, self._service.mark))
        except OSError:
            self._listener.stop()
            raise

    @property
    def link(self) -> str:
        """The students'."""
        return self.reach.link(self._listener.port, self._service.key)

    def say_farewell(self) -> None:
        """Once the room is closed, tell the phones so for a moment, and then stop listening."""
        self._listener.stop_in(FAREWELL_SECONDS)

    def stop(self) -> None:
        """Stop listening now."""
        self._listener.stop()

    def _leave(self) -> None:
        self._service.close()
        if self.reach.is_relayed:
            relays.remove(self._service.key)
