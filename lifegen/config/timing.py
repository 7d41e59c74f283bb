"""Works out each scene's pace and length, going through a film in order.

A scene's `Pace` is its `generations`, `speed`, `duration` and `step`. A scene *carries on* if it
has no colony of its own, and so continues the cells and the speed of the scene before. That speed
may be known only once the colony has been run, so a spec keeps what each scene says apart from what
it may inherit.
"""

from dataclasses import dataclass, field
from fractions import Fraction

from lifegen.base import limits
from lifegen.base.errors import Problem
from lifegen.config.schema.pace import Pace
from lifegen.config.schema.settings import Scene, Settings, pace_of
from lifegen.config.tree import Places

_READING_SPEED = 15  # characters a second
_TIME_TO_LOOK = Fraction(3, 2)  # seconds that a card lasts beyond its reading
_PAUSE_AFTER_VOICE = Fraction(1, 2)  # seconds


@dataclass(frozen=True)
class SceneTiming:
    """Holds all that a config says about the timing of one scene."""

    own: Pace  # the scene's own keys
    inherited: Pace | None  # the top level's; None if it has mistakes
    voice_duration: Fraction | None  # the seconds that its recording asks for, if it has one
    carries_on: bool  # whether it continues the colony of the scene before
    takes_speed: bool  # whether the scene before sets its speed, if its own keys leave that open
    fade: Fraction  # seconds of cross-fade
    move: Fraction | None  # seconds of camera movement, or None for the default
    place_of: Places = field(compare=False)

    def own_pace(self, fps: Fraction) -> Pace:
        """Return the scene's own keys, with its voice's duration unless they fix a length."""
        own = self.own
        if not self.voice_duration or own.duration or own.is_settled:
            return own
        speed = own.step * fps if own.step else own.speed  # `step` cannot go with a duration.
        return Pace(own.generations, speed, self.voice_duration)

    def problem(self, key: str, cause: str) -> Problem:
        return Problem(f"{key}: {cause}", self.place_of(key))


def resolve_timing(
    keys: Scene, top: Settings | None, carries_on: bool, place_of: Places
) -> SceneTiming:
    """Collect a scene's timing from its own keys and the top level's."""
    given = keys.model_fields_set
    voice_duration = keys.voice.seconds + _PAUSE_AFTER_VOICE if keys.voice else None
    if keys.card is not None:
        own = Pace(duration=keys.duration or voice_duration or _reading_time(keys))
        inherited: Pace | None = Pace()
    else:
        own = pace_of(keys)
        # A key that the scene sets to `auto` stays automatic, whatever the top level says.
        automatic = dict.fromkeys(given & set(Pace._fields))
        inherited = pace_of(top)._replace(**automatic) if top else None
    return SceneTiming(
        own=own,
        inherited=inherited,
        voice_duration=voice_duration,
        carries_on=carries_on,
        takes_speed=carries_on and "speed" not in given,
        fade=keys.fade,
        move=keys.move,
        place_of=place_of,
    )


def _reading_time(card: Scene) -> Fraction:
    letters = len(card.card or "") + len(card.subtitle or "")
    return card.fade + _TIME_TO_LOOK + Fraction(letters, _READING_SPEED)


class FilmClock:
    """Keeps the two things that pass from scene to scene: the frames so far, and the speed.

    Mistakes are collected in `problems`, so that they can be reported together.
    """

    def __init__(self, fps: Fraction, step_fps: Fraction | None = None) -> None:
        self.fps = fps
        self.step_fps = step_fps or fps  # the frame rate at which a `step` gives a speed
        self.problems: list[Problem] = []
        self._frames = 0
        # The latest speed comes first. After a pause, the speed before the pause is kept too, for a
        # scene that gives `generations` and so cannot be paused. None means that it is unknown.
        self._speeds: list[Fraction] | None = []

    @property
    def is_past_limit(self) -> bool:
        return self._frames > limits.FRAMES

    def pace_for(self, timing: SceneTiming) -> Pace:
        """Return the next scene's pace.

        The scene's own keys win. Missing keys come from the speed of the scene before, and then
        from the top level. Either of those may be unknown, after a mistake or before anything has
        run. The result is then an empty `Pace`, unless the scene's own keys already fix its length.
        """
        pace = timing.own_pace(self.step_fps)
        if timing.inherited is None or (timing.carries_on and self._speeds is None):
            is_final = pace.duration or pace.is_settled or pace.speed == 0
            return pace if is_final else Pace()
        if timing.takes_speed:
            may_stay_paused = bool(timing.own.duration)  # A voice's duration does not count.
            for speed in self._speeds or []:
                if speed or may_stay_paused:
                    pace = pace.filled_from(Pace(speed=speed))
        return pace.filled_from(timing.inherited)

    def add_frames(self, timing: SceneTiming, frames: int) -> None:
        """Count a scene's frames, and check that its fade and its move fit in them."""
        lasts = f"the scene, which lasts {float(frames / self.fps):.4g} s"
        for key, seconds in [("fade", timing.fade), ("move", timing.move)]:
            if seconds and round(seconds * self.fps) > frames:
                cause = f"{float(seconds):g} s is longer than {lasts}"
                self.problems.append(timing.problem(key, cause))
        self._frames += frames
        if self.is_past_limit:
            cause = f"with this scene, the film has more than the limit of {limits.FRAMES:,} frames"
            self.problems.append(Problem(cause, timing.place_of()))

    def end_at_speed(self, timing: SceneTiming, speed: Fraction | None) -> None:
        """Note the speed at which a scene with cells ends, or None if that is not known."""
        if speed is None:
            self.forget_speed()
        elif speed == 0 and timing.carries_on:
            self._speeds = [speed, *filter(None, self._speeds or [])]
        else:
            self._speeds = [speed]

    def forget_speed(self) -> None:
        self._speeds = None
