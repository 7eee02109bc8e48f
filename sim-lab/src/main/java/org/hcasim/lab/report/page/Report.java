package org.hcasim.lab.report.page;

import com.fasterxml.jackson.databind.JsonNode;

/** What a command found: for a terminal, for {@code --json}, and as a page. */
public interface Report {
  String text();

  JsonNode json();

  String html();
}
