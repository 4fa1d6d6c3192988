"""GESL and the landmark classifier in one estimator."""

from gesl.models.constraints import Rules
from gesl.models.costs import GESL
from gesl.models.inputs import RandomState
from gesl.models.landmarks import LandmarkClassifier
from gesl.models.pairing import DEFAULT_MAX_PAIRS


class GESLClassifier(LandmarkClassifier):
    """Learn edit costs, then a sparse classifier on the similarity that they give.

    It takes the parameters of `GESL` and of `LandmarkClassifier`. The fitted `GESL` is `similarity_`.

    Examples
    --------
    >>> model = gesl.GESLClassifier(random_state=0).fit(words.items, words.labels)
    >>> model.predict(["nothing", "voulez"]).tolist()
    ['english', 'french']
    """

    def __init__(
        self,
        *,
        beta: float | str = "auto",
        eta_gamma: float | str = "auto",
        alpha: float | str = "auto",
        pairing: str = "auto",
        lam: float | str = "auto",
        refit_share: float = 1.0,
        loss: str = "hinge",
        symmetric: bool = False,
        blend: float = 0.0,
        constraints: Rules | None = None,
        solver: str = "dual",
        tree_distance: str = "zhang-shasha",
        tol: float = 1e-4,
        max_pairs: int = DEFAULT_MAX_PAIRS,
        max_landmarks: int | str = "auto",
        n_jobs: int | None = None,
        random_state: RandomState = None,
    ) -> None:
        self.beta = beta
        self.eta_gamma = eta_gamma
        self.alpha = alpha
        self.pairing = pairing
        self.lam = lam
        self.refit_share = refit_share
        self.loss = loss
        self.symmetric = symmetric
        self.blend = blend
        self.constraints = constraints
        self.solver = solver
        self.tree_distance = tree_distance
        self.tol = tol
        self.max_pairs = max_pairs
        self.max_landmarks = max_landmarks
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _unfitted_similarity(self, seed: int) -> GESL:
        return GESL(**{name: getattr(self, name) for name in GESL().get_params()}).set_params(random_state=seed)

    def is_sound(self) -> bool:
        return type(self.similarity_) is GESL and super().is_sound()

    @property
    def beta_(self) -> float:
        return self.similarity_.beta_

    @property
    def eta_gamma_(self) -> float:
        return self.similarity_.eta_gamma_

    @property
    def alpha_(self) -> float:
        return self.similarity_.alpha_

    @property
    def pairing_(self) -> str:
        return self.similarity_.pairing_
