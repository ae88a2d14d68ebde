"""The figure of the labelled experiment."""

from matplotlib.figure import Figure

from ..experiment import ADD_ONE, CHANCE, FITTED, HELLINGER, HOMEWORK, HOMEWORK_ETA, MLE, Trial
from .style import COLOURS, GUIDE, legend_below, new_figure

BASELINES = {
    MLE: (COLOURS[1], "--"),
    ADD_ONE: (COLOURS[4], "-."),
    HELLINGER: (COLOURS[2], (0, (1, 1))),
    CHANCE: (GUIDE, (0, (6, 1.5, 1, 1.5, 1, 1.5))),
}


def precision(trials: list[Trial]) -> Figure:
    figure = new_figure(2.9)
    panels = figure.subplots(1, len(trials), sharey=True, squeeze=False)[0]
    for axes, trial in zip(panels, trials, strict=True):
        axes.semilogx(trial.etas, trial.curve, color=COLOURS[0], label="smoothed")
        for method, eta, marker in ((FITTED, trial.fitted_eta, "o"), (HOMEWORK, HOMEWORK_ETA, "s")):
            if eta:
                fill = "white" if method == HOMEWORK else COLOURS[0]
                style = {"color": COLOURS[0], "mfc": fill, "ms": 5, "zorder": 3}
                axes.plot(eta, trial.precisions[method].mean(), marker, label=method, **style)
        for method, (colour, dashes) in BASELINES.items():
            axes.axhline(
                trial.precisions[method].mean(), color=colour, ls=dashes, lw=1, label=method
            )
        axes.set(title=f"$K = {trial.bins}$", xlabel=r"$\eta$")
        axes.minorticks_off()
    panels[0].set(ylabel="mean average precision")
    legend_below(figure, max(panels, key=lambda axes: len(axes.lines)))
    return figure
