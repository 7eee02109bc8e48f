package org.hcasim.lab.study.tune;

import java.util.List;
import org.hcasim.lab.study.Row;

/** One setting that was run. */
public record Trial(List<Integer> setting, Row row) {}
