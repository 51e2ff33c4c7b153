//! Occlusion queries and conditional rendering.

use super::*;

const GL_QUERY_RESULT_AVAILABLE: u32 = 0x8867;
const GL_TIME_ELAPSED: u32 = 0x88bf;
const GL_QUERY_NO_WAIT_INVERTED: u32 = 0x8e18;

/// The commands that have to do with queries, as a log spells them.
fn queries(gl: &Recorder) -> Vec<String> {
    let lines = gl.import().0.into_iter().map(|command| command.to_string());
    lines.filter(|line| line.contains("Query") || line.contains("Group")).collect()
}

#[test]
fn only_asking_for_the_result_of_a_finished_count_waits() {
    let mut gl = window();
    record!(gl,
        glBeginQueryARB(GL_SAMPLES_PASSED, 7); glBeginQuery(GL_SAMPLES_PASSED, 8); glBeginQuery(GL_TIME_ELAPSED, 9);
        glEndQuery(GL_TIME_ELAPSED); glGetQueryObjectiv(7, GL_QUERY_RESULT, [0]); glEndQueryARB(GL_SAMPLES_PASSED);
        glGetQueryObjecti64v(7, GL_QUERY_RESULT_AVAILABLE, [1]); glGetQueryObjectui64v(9, GL_QUERY_RESULT, [5]);
        glGetQueryObjectuivARB(7, GL_QUERY_RESULT, [0]); glEndQuery(GL_SAMPLES_PASSED);
    );
    assert_eq!(queries(&gl), ["BeginQuery(1)", "EndQuery(1)", "ReadQuery(1)"]);
}

#[test]
fn nvidias_queries_are_the_same_and_can_decide_a_group() {
    let mut gl = window();
    record!(gl,
        glBeginConditionalRender(3, GL_QUERY_WAIT); glEndConditionalRender();
        glBeginOcclusionQueryNV(3); glEndOcclusionQueryNV();
        glGetOcclusionQueryivNV(3, GL_QUERY_RESULT_AVAILABLE, [0]); glGetOcclusionQueryuivNV(3, GL_QUERY_RESULT, [0]);
        glBeginConditionalRenderNV(3, GL_QUERY_NO_WAIT_INVERTED); glEndConditionalRenderNV();
    );
    let group = "BeginGroup(query: 1, inverted: true)";
    assert_eq!(queries(&gl), ["BeginQuery(1)", "EndQuery(1)", "ReadQuery(1)", group, "EndGroup"]);
}
