package org.hcasim.lab.result;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.hcasim.core.param.Params;

/** Plain report records as result fields, without the start-up cost of an {@code ObjectMapper}. */
public final class RecordJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final int DECIMALS = 6;

  private RecordJson() {}

  public static JsonNode of(Object value) {
    if (value instanceof Record record) {
      ObjectNode object = NODES.objectNode();
      for (RecordComponent component : record.getClass().getRecordComponents()) {
        String field = CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, component.getName());
        object.set(field, of(read(record, component)));
      }
      return object;
    } else if (value instanceof List<?> list) {
      ArrayNode array = NODES.arrayNode();
      list.forEach(item -> array.add(of(item)));
      return array;
    } else if (value instanceof Double number) {
      return Double.isFinite(number)
          ? NODES.numberNode(
              BigDecimal.valueOf(number).setScale(DECIMALS, RoundingMode.HALF_EVEN).doubleValue())
          : NODES.nullNode();
    }
    return Params.toJson(value);
  }

  private static Object read(Record record, RecordComponent component) {
    try {
      return component.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(component.toString(), e);
    }
  }
}
