import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import BernoulliRBM
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import ctrl_c_after, noisy_halves

import cd_playground as cd

X, y = noisy_halves(60, 8)
RULES = """pcd cd fast-pcd tempering exact expected-cd variational unbiased-cd pseudo-likelihood
ratio-matching probability-flow""".split()


def rbm(**changes):
    return cd.RBM(**{"n_components": 3, "random_state": 1, **changes})


@parametrize_with_checks([cd.RBM(n_components=4, n_iter=2)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_learns_and_gives_the_bits_of_its_experiment(rule):
    fitted = rbm(rule=rule, n_iter=400, momentum=0.5, schedule="linear", init={"scale": 0.3}).fit(X)
    assert fitted.score(X) > -8 * np.log(2) + 1
    assert_array_equal(cd.run(fitted.experiment_, data=X).parameters()["weights"], fitted.components_)


def test_it_stands_in_for_bernoulli_rbm():
    assert BernoulliRBM().get_params().keys() <= cd.RBM().get_params().keys()
    ours, theirs = rbm().fit(X), BernoulliRBM(3).fit(X)
    for name in ("components_", "intercept_visible_", "intercept_hidden_"):
        setattr(ours, name, getattr(theirs, name))
    assert_allclose(ours.transform(X), theirs.transform(X), atol=2e-6)
    assert make_pipeline(rbm(n_iter=50), LogisticRegression()).fit(X, y).score(X, y) > 0.95
    search = GridSearchCV(rbm(n_iter=50), {"learning_rate": [0, 0.1]}, cv=2).fit(X)
    assert search.best_params_ == {"learning_rate": 0.1}


@pytest.mark.parametrize(
    "form", [sparse.csc_array, pd.DataFrame, np.asfortranarray, lambda X: X > 0, lambda X: 0.2 + X / 2]
)
def test_every_form_of_the_rows_gives_the_same_model(form):
    assert_array_equal(rbm().fit(form(X)).score_samples(form(X)), rbm().fit(X).score_samples(X))


def test_partial_fits_keep_the_chains_and_the_momentum_through_a_pickle():
    settings = {"batch_size": len(X), "momentum": 0.9}
    stepped = rbm(**settings)
    for _ in range(5):
        stepped = pickle.loads(pickle.dumps(stepped.partial_fit(X)))
    assert_array_equal(stepped.components_, rbm(**settings, n_iter=5).fit(X).components_)
    assert stepped.set_params(rule="tempering").partial_fit(X[:1]).n_updates_ == 6


def test_threads_change_no_bit_of_a_large_model():
    rows = noisy_halves(200, 300)[0]
    one, three = (rbm(n_components=200, batch_size=100, n_iter=2, n_jobs=n).fit(rows) for n in (1, 3))
    assert_array_equal(one.components_, three.components_)


def test_ctrl_c_keeps_the_model_that_was_reached(capsys):
    endless = rbm(batch_size=len(X), n_iter=10**8, verbose=1)
    with pytest.raises(KeyboardInterrupt), ctrl_c_after(0.5):
        endless.fit(X)
    assert "Fitting" in capsys.readouterr().err
    assert 0 < endless.n_updates_ < 10**8
    assert_array_equal(
        endless.components_, rbm(batch_size=len(X), n_iter=endless.n_updates_).fit(X).components_
    )


@pytest.mark.parametrize(
    "name, value",
    [
        ("n_components", 0),
        ("n_components", 10**6),
        ("learning_rate", -1),
        ("learning_rate", float("nan")),
        ("batch_size", 0),
        ("n_iter", 1.5),
        ("n_iter", 10**8),
        ("rule", "gibbs"),
        ("rule", "nce"),
        ("k", 0),
        ("rule_options", {"chain": 3}),
        ("rule_options", 3),
        ("momentum", 2),
        ("optimiser", object()),
        ("init", {"scale": -1}),
        ("binarize", "half"),
        ("random_state", -1),
        ("n_jobs", 0),
        ("likelihood", "guess"),
        ("ais_steps", 0),
    ],
)
def test_a_refusal_names_its_argument(name, value):
    with pytest.raises(ValueError, match=rf"^{name}\b"):
        rbm(**{name: value}).fit(X).score(X)


def test_grey_values_are_refused_without_a_threshold():
    with pytest.raises(ValueError, match="^X holds 0.5"):
        rbm(binarize=None).fit(X / 2)
