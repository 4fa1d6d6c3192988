"""The scikit-learn estimators, the choice of their settings, and the model file."""
