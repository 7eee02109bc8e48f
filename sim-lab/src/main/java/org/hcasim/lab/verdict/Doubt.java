package org.hcasim.lab.verdict;

import java.util.Optional;

/**
 * Why a run cannot tell whether its remedies would gain.
 *
 * @param reason a sentence without its full stop
 * @param longerRun the keys with which it could tell, if it is only too short
 */
public record Doubt(String reason, Optional<Remedy> longerRun) {}
