"""A live class: the room, its students' seats, and the server that their browsers talk to. It draws nothing."""
