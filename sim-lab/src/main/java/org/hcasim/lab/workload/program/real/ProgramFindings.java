package org.hcasim.lab.workload.program.real;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.hcasim.core.Finding;
import org.hcasim.exec.process.Ending;
import org.hcasim.lab.verdict.wording.RealProgramText;
import org.hcasim.lab.verdict.wording.RealProgramText.Unfinished;

/** Picks what is worth telling of a workload's programs. */
record ProgramFindings(RealProgramText text, List<StartedProgram> programs) {
  /** Copies on many hosts mostly say the same. */
  private static final int MAX_NAMED = 4;

  private static final int MAX_NOTICES = 50;

  /** Of the programs that exited with an error or were killed, the earliest first. */
  List<Finding> failures() {
    return programs.stream()
        .flatMap(each -> each.failure().map(ending -> failure(each, ending)).stream())
        .sorted(Comparator.comparingLong(Finding::timePs))
        .limit(MAX_NAMED)
        .toList();
  }

  /** What those that should have exited, and have not, are doing. */
  List<Finding> unfinished(long nowPs, Unfinished why) {
    return programs.stream()
        .filter(each -> !each.hasEnded() && !each.isDaemon())
        .limit(MAX_NAMED)
        .map(each -> text.unfinished(each.name(), each.program().activity(), why, nowPs))
        .toList();
  }

  List<Finding> notices() {
    List<Finding> notices = new ArrayList<>();
    for (StartedProgram each : programs) {
      each.program()
          .notices()
          .forEach((said, timePs) -> notices.add(text.notice(each.name(), said, timePs)));
    }
    return notices.subList(0, Math.min(MAX_NOTICES, notices.size()));
  }

  private Finding failure(StartedProgram program, Ending ending) {
    return text.failed(program.name(), ending.text(), ending.timePs(), program.errors());
  }
}
