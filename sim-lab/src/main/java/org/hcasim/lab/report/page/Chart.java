package org.hcasim.lab.report.page;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** The data of a chart; {@code charts.js} decides how it looks. */
public sealed interface Chart permits XyChart, BarChart {
  ObjectNode toJson();

  int heightPixels();
}
