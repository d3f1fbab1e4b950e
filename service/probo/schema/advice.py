"""How far a study's conclusions rest on data and how far on assumptions, in the lab's units."""

from typing import Annotated, Literal

from pydantic import Field

from probo.schema import limits
from probo.schema.base import Model, Name, Setting, Settings
from probo.schema.prediction import Prediction, Recommendation


class AdviceRequest(Model):
    margin: Annotated[float, Field(gt=0, le=limits.MAX_MAGNITUDE, allow_inf_nan=False)] | None = None
    """The smallest gain that is worth more experiments. By default a tenth of the range of the results."""
    objective: Name | None = None
    """The objective that `margin` is for. By default the first one that is optimised."""


class Alternative(Model):
    """What would be recommended under another prior."""

    prior: str
    """The prior in words, such as "exponential kernel, low prior mean"."""
    parameters: Settings
    cost: dict[str, float]
    """By objective: what following the recommendation instead loses if this prior is right."""


class Robustness(Model):
    """Whether the recommendation survives other prior means, kernel forms and lengthscales."""

    verdict: Literal["robust", "fragile", "too_early"]
    summary: str
    priors: int
    """How many priors were swept."""
    worst: Alternative
    """The least favourable of them."""
    ranges: dict[str, list[Setting]]
    """By parameter: the lowest and the highest best setting over the priors, or each choice that is best in one."""
    contenders: list[int]
    """The trials whose settings could still be the best of those tried, most promising first."""


class Prospect(Model):
    """What more experiments could still bring in one objective, without a loss in the others.

    Both figures hold for the end of the prior set that leaves most to gain.
    """

    margin: float
    expected_gain: float
    """How much better than the recommendation the best settings are expected to be."""
    chance: float
    """The probability that some settings beat the recommendation by more than `margin`."""


class Outlook(Model):
    """Whether to go on."""

    verdict: Literal["continue", "stop", "too_early"]
    summary: str
    prospects: dict[str, Prospect]
    """By objective that is optimised or has limits. To miss a limit counts as a gain forgone."""


class LeftOut(Model):
    """A result beside its prediction from the other results."""

    trial: int
    measured: float
    predicted: float
    interval: tuple[float, float]
    """Where the measurement should fall with 95 % probability."""


class Suspect(LeftOut):
    """A result that looks like a typo."""

    summary: str


class Trust(Model):
    """How well the model predicts results that it has not seen."""

    verdict: Literal["good", "fair", "poor", "too_early"]
    summary: str
    error: float
    """The root mean square error of the leave-one-out predictions."""
    explained: float
    """The share of the results' variance that those predictions explain; 0 or less is no better than the mean."""
    coverage: float
    """The share of results inside their 95 % interval."""
    noise: float
    """The standard deviation of repeated measurements at the same settings."""
    points: list[LeftOut]
    suspects: list[Suspect]


class Slice(Model):
    """The model along one parameter, with the others at the recommended settings."""

    settings: list[Setting]
    predictions: list[Prediction]
    """One for each setting. `mean` ± 1.96 `sd` is the band of uncertainty, `lower_mean` to `upper_mean` that of
    prior imprecision."""


class Effects(Model):
    """What matters for one objective."""

    summary: str
    importance: dict[str, float]
    """By parameter, largest first: its share of the predicted variation. The shares add up to 1, or are all 0."""
    slices: dict[str, Slice]
    """By parameter."""


class Advice(Model):
    """Before there is a model, only `summary` and `results` are filled in."""

    summary: list[str]
    """All of the advice in plain sentences, one paragraph an item."""
    results: int
    """How many trials with a result it rests on."""
    recommendation: Recommendation | None = None
    robustness: Robustness | None = None
    outlook: Outlook | None = None
    trust: dict[str, Trust] = {}
    """By objective."""
    effects: dict[str, Effects] = {}
    """By objective."""


class Surface(Model):
    """The model over two parameters, with the others at the recommended settings."""

    x: str
    y: str
    x_settings: list[Setting]
    y_settings: list[Setting]
    mean: dict[str, list[list[float]]]
    """By objective: a row for each of `y_settings`, a column for each of `x_settings`."""
    sd: dict[str, list[list[float]]]
