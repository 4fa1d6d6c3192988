from . import plot
from .config import budget
from .data.dataset import Dataset
from .data.demos import demo
from .data.pairs import read_pairs
from .data.read import read
from .edit.freeman import freeman_chain
from .edit.script import edit_distances, edit_script
from .edit.tree import Tree
from .errors import InputError, Notice
from .inspection.evaluation import evaluate
from .inspection.transformer import PhiTransformer
from .kinds.reading import Reading
from .methods import make_classifier
from .model_file import load, save
from .model_selection.splits import sample, split
from .models.classifier import GESLClassifier
from .models.cost_table import read_costs, save_costs
from .models.costs import GESL
from .models.fixed import FixedCosts, with_cost
from .models.landmarks import LandmarkClassifier
from .models.levenshtein import Levenshtein
from .models.neighbours import NeighboursClassifier
from .models.profiles.classifier import ProfileClassifier
from .models.transducer import Transducer
from .models.vectors.fixed import Bilinear, Cosine, Minkowski
from .models.vectors.itml import ITML, LEGO
from .models.vectors.lmnn import GBLMNN, LMNN, LocalLMNN
from .models.vectors.sllc import SLLC, SLLCClassifier
from .parallel import cluster
from .theory.sllc import sllc_bound
from .theory.stability import stability_bound
from .triaging.pairs import compare_pairs
from .triaging.steps import triage
from .tuning.tune import tune
from .work import Cancelled, watch

__version__: str
__all__ = [
    "GBLMNN",
    "GESL",
    "ITML",
    "LEGO",
    "LMNN",
    "SLLC",
    "Bilinear",
    "Cancelled",
    "Cosine",
    "Dataset",
    "FixedCosts",
    "GESLClassifier",
    "InputError",
    "LandmarkClassifier",
    "Levenshtein",
    "LocalLMNN",
    "Minkowski",
    "NeighboursClassifier",
    "Notice",
    "PhiTransformer",
    "ProfileClassifier",
    "Reading",
    "SLLCClassifier",
    "Transducer",
    "Tree",
    "budget",
    "cluster",
    "compare_pairs",
    "demo",
    "edit_distances",
    "edit_script",
    "evaluate",
    "freeman_chain",
    "load",
    "make_classifier",
    "plot",
    "read",
    "read_costs",
    "read_pairs",
    "sample",
    "save",
    "save_costs",
    "sllc_bound",
    "split",
    "stability_bound",
    "triage",
    "tune",
    "watch",
    "with_cost",
]  # fmt: skip
