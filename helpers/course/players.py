"""A widget that steps through a recorded sampler, or plays it."""

from IPython.display import display

from helpers.course.frames import WIDTH, Recording, picture, sentence
from helpers.course.recordings import check_recorded
from helpers.course.sliders import load_widgets

INTERVAL = 60  # milliseconds a step


def play(steps: Recording) -> None:
    """Show the `steps` from `record_rejection` or `record_metropolis`, one proposal at a time."""
    check_recorded(steps)
    widgets = load_widgets("player")
    if widgets is None:
        return
    total = len(steps.u)
    draw = picture(steps)

    back = widgets.Button(description="Back", icon="step-backward", layout={"width": "6.5em"})
    forward = widgets.Button(description="Next step", icon="step-forward", layout={"width": "9em"})
    timer = widgets.Play(max=total, interval=INTERVAL, show_repeat=False, layout={"width": "9em"})
    step = widgets.IntSlider(
        max=total,
        description="Step",
        style={"description_width": "initial"},
        layout={"flex": "1 1 12em"},
    )
    widgets.jslink((timer, "value"), (step, "value"))
    screen = widgets.HTML(layout={"margin": "0"})

    def show(_: object = None) -> None:
        # The words have a fixed height, so that the page never jumps.
        screen.value = (
            '<div style="height:4.5em; line-height:1.5; overflow:auto; '
            f'font-size:14px">{sentence(steps, step.value)}</div>{draw(step.value)}'
        )

    def move(by: int) -> None:
        playing = "playing" if timer.has_trait("playing") else "_playing"  # ipywidgets 8 or 7
        if getattr(timer, playing):
            setattr(timer, playing, False)  # a step as well would race with the browser's timer
        else:
            step.value += by

    step.observe(show, "value")
    back.on_click(lambda _: move(-1))
    forward.on_click(lambda _: move(1))
    show()

    label = widgets.Label("Play / pause", layout={"margin": "2px 4px 2px 12px"})
    controls = widgets.HBox([back, forward, label, timer, step], layout={"flex_flow": "row wrap"})
    display(widgets.VBox([controls, screen], layout={"max_width": f"{WIDTH}px"}))
