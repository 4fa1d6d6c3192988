"""GESL and the landmark classifier in one estimator."""

from gesl.models.constraints import Rules
from gesl.models.costs import GESL
from gesl.models.estimator import with_parameters
from gesl.models.inputs import RandomState
from gesl.models.landmarks import WithOwnSimilarity, of_similarity
from gesl.models.pairing import DEFAULT_MAX_PAIRS


@with_parameters
class GESLClassifier(WithOwnSimilarity):
    """Learn edit costs, then a sparse classifier on the similarity that they give.

    It takes the parameters of `GESL` and of `LandmarkClassifier`. The fitted `GESL` is `similarity_`.

    Examples
    --------
    >>> model = gesl.GESLClassifier(random_state=0).fit(words.items, words.labels)
    >>> model.predict(["nothing", "voulez"]).tolist()
    ['english', 'french']
    """

    beta: float | str = "auto"
    eta_gamma: float | str = "auto"
    alpha: float | str = "auto"
    pairing: str = "auto"
    lam: float | str = "auto"
    refit_share: float = 1.0
    loss: str = "hinge"
    symmetric: bool = False
    blend: float = 0.0
    constraints: Rules | None = None
    solver: str = "dual"
    tree_distance: str = "zhang-shasha"
    tol: float = 1e-4
    max_pairs: int = DEFAULT_MAX_PAIRS
    max_landmarks: int | str = "auto"
    n_jobs: int | None = None
    random_state: RandomState = None

    similarity_class = GESL
    beta_ = of_similarity("beta_", float)
    eta_gamma_ = of_similarity("eta_gamma_", float)
    alpha_ = of_similarity("alpha_", float)
    pairing_ = of_similarity("pairing_", str)
