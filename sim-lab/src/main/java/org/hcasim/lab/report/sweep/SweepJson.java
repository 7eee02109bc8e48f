package org.hcasim.lab.report.sweep;

import static org.hcasim.lab.study.sweep.SweepResults.LEAD;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import java.util.List;
import org.hcasim.core.param.Names;
import org.hcasim.lab.report.page.Answer;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.sweep.Curve;
import org.hcasim.lab.study.sweep.Estimate;
import org.hcasim.lab.study.sweep.Knee;
import org.hcasim.lab.study.sweep.SweepPoint;
import org.hcasim.lab.study.sweep.SweepResults;

/** What {@code sweep --json} prints. */
final class SweepJson {

  private SweepJson() {}

  /** {@code curves} are those along an axis of amounts. */
  static ObjectNode of(SweepResults results, Answer answer, List<Curve> curves) {
    Metric lead = results.lead();
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("format", 1);
    json.put("name", results.scenario().name()).put("metric", lead.path());
    answer.sentences().forEach(json.putArray("answer")::add);
    json.put("seeds", results.seeds());
    results.outcomes().forEachEntry(json.putObject("outcomes")::put);
    json.set(
        "best",
        results.known().stream()
            .max(results.byMerit())
            .map(point -> point(results, point))
            .orElse(null));
    ArrayNode knees = json.putArray("curves");
    for (Curve curve : curves) {
      Knee knee = curve.knee(LEAD, lead.higherIsBetter());
      knees
          .addObject()
          .put("name", curve.name())
          .put("along", curve.axis().path())
          .put("form", Names.of(knee.form()))
          .put("best", knee.best())
          .set("knee", knee.point().map(point -> point(results, point)).orElse(null));
    }
    ArrayNode points = json.putArray("points");
    results.points().forEach(point -> points.add(point(results, point)));
    return json;
  }

  private static ObjectNode point(SweepResults results, SweepPoint point) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.set("setting", results.grid().toJson(point.setting()));
    json.put("outcome", point.outcome()).put("reason", Strings.emptyToNull(point.reason()));
    json.put("bottleneck", Strings.emptyToNull(point.bottlenecks().get(LEAD)));
    for (int r = 0; r < results.tracked().size(); r++) {
      String path = results.tracked().get(r).metric().path();
      Estimate estimate = point.estimates().get(r);
      json.withObjectProperty("values").put(path, estimate.mean());
      if (results.seeds() > 1) {
        json.withObjectProperty("ci95").put(path, estimate.halfWidth());
      }
    }
    return json;
  }
}
