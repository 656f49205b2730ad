from support.drafts import draft


def test_a_prompt_has_its_own_points_and_says_what_they_wait_for():
    first, prompt = draft("flat-10")["findings"][:2]
    assert (first["line"], first["needs"]) == (47, [])
    assert (prompt["code"], prompt["points"], prompt["needs"]) == ("prompt", 10, [1])
