"""Whether more experiments are likely to pay."""

from typing import Literal

import numpy as np

from probo.advisor.advice.contest import Aim, Contest
from probo.advisor.advice.wording import amount, percent
from probo.core.arrays import Array
from probo.core.gp import Posterior
from probo.schema.advice import Outlook, Prospect

_DRAWS = 600
STOP_CHANCE = 0.1


def _draws(posterior: Posterior, x: Array, rng: np.random.Generator) -> Array:
    """True responses that the data allow: (_DRAWS, len(x))."""
    covariance = posterior.covariance(x) + 1e-7 * posterior.hyper.signal[:, None, None] * np.eye(len(x))
    normal = rng.standard_normal((len(covariance), -(-_DRAWS // len(covariance)), len(x)))
    responses: Array = posterior.moments(x).mean[:, None] + normal @ np.linalg.cholesky(covariance).mT
    return responses.reshape(-1, len(x))[:_DRAWS]


def _sentence(aim: Aim, prospect: Prospect) -> str:
    objective, chance = aim.model.objective, percent(prospect.chance) if prospect.chance >= 0.01 else "under 1 %"
    margin = amount(aim.margin, objective)
    if objective.goal == "monitor":
        return f"The chance that the recommendation misses the limit on {objective.name} by over {margin} is {chance}."
    return (
        f"The chance that other settings beat the recommendation by more than {margin} in {objective.name} is "
        f"{chance}, and the gain still to be expected is {amount(prospect.expected_gain, objective)}."
    )


def outlook(contest: Contest, too_early: str | None, rng: np.random.Generator) -> Outlook:
    """`too_early` is the reason why no verdict can be given, if there is one."""
    losses, _ = contest.losses([_draws(aim.model.surrogate.posterior, contest.x, rng) for aim in contest.aims])
    prospects = {
        aim.model.objective.name: Prospect(
            margin=aim.margin, expected_gain=aim.margin * loss.mean(), chance=(loss > 1).mean()
        )
        for aim, loss in zip(contest.aims, losses.T, strict=True)
    }
    if too_early:
        summary = f"It is too early to tell how much there is to gain: {too_early}. Go on."
        return Outlook(verdict="too_early", summary=summary, prospects=prospects)
    verdict: Literal["stop", "continue"] = "stop" if (losses > 1).any(axis=1).mean() <= STOP_CHANCE else "continue"
    opening = "You can stop, unless a smaller gain matters." if verdict == "stop" else "It is worth going on."
    sentences = map(_sentence, contest.aims, prospects.values())
    return Outlook(verdict=verdict, summary=" ".join([opening, *sentences]), prospects=prospects)
