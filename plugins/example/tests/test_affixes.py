from lcp_core import FeatureStore, check_feature


def test_conforms(tmp_path):
    check_feature("learned_suffix", store=FeatureStore(tmp_path))


def test_finds_the_longest_suffix(tmp_path):
    matrix = FeatureStore(tmp_path).matrix(["fibrosis", "relation", "cat"], "learned_suffix")
    assert matrix["learned_suffix_letters"].tolist() == [4, 5, 0]
    assert matrix["learned_suffix_greek"].fillna(-1).tolist() == [1, 0, -1]
