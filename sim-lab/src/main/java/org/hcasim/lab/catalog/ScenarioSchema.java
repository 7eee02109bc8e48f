package org.hcasim.lab.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Primitives;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import org.hcasim.core.param.CustomSyntax;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Key;
import org.hcasim.core.param.Param;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.profile.Profile;
import org.hcasim.hca.profile.ProfileHeader;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.scenario.ScenarioSpec;
import org.hcasim.lab.workload.spec.message.Sizes;
import org.hcasim.lab.workload.spec.message.WorkTime;

/** The JSON Schema of a scenario, from the declarations that the reader checks against. */
public final class ScenarioSchema {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final String PROPERTIES = "properties";

  private ScenarioSchema() {}

  public static JsonNode json() {
    ObjectNode schema = NODES.objectNode();
    schema
        .put("$schema", "https://json-schema.org/draft/2020-12/schema")
        .put("title", "hcasim scenario");
    schema.setAll(object(List.of(ScenarioSpec.class)).put("type", "object"));
    schema.withObjectProperty(PROPERTIES).putObject("$schema").put("type", "string");
    return schema;
  }

  /** The keys of all the records. Where there are several, which keys are required varies. */
  private static ObjectNode object(List<Class<?>> records) {
    ObjectNode schema = NODES.objectNode();
    ObjectNode properties = schema.putObject(PROPERTIES);
    for (Class<?> record : records) {
      for (Key key : Key.allOf(record)) {
        JsonNode other = properties.get(key.name());
        ObjectNode property = property(key);
        if (other == null) {
          properties.set(key.name(), property);
        } else {
          properties.putObject(key.name()).putArray("anyOf").add(other).add(property);
        }
        if (key.required() && records.size() == 1) {
          schema.withArrayProperty("required").add(key.name());
        }
      }
    }
    return schema.put("additionalProperties", false);
  }

  private static ObjectNode property(Key key) {
    Param param = key.param();
    String range = key.range().isEmpty() ? "" : " Must be " + key.range() + ".";
    ObjectNode schema = NODES.objectNode().put("description", param.doc() + range);
    if (!param.byDefault().isEmpty() && !KeyForms.isFromProfile(key)) {
      schema.set("default", JsonReader.argument(param.byDefault(), "default", key.name()).toJson());
    }
    schema.setAll(value(key, key.type()));
    if (KeyForms.inside(key).contains(ProfileHeader.class)) {
      schema.withObjectProperty(PROPERTIES).putObject(Profile.PCIE).put("type", "object");
      schema.withObjectProperty(PROPERTIES).putObject(Profile.CPU).put("type", "object");
      Profiles.names().forEach(schema.putArray("examples")::add);
    }
    return schema;
  }

  private static ObjectNode value(Key key, Type type) {
    Class<?> raw = Primitives.wrap(Key.rawClass(type));
    ObjectNode schema = NODES.objectNode();
    if (List.class.isAssignableFrom(raw)) {
      schema.put("type", "array").set("items", value(key, Key.typeArgument(type, 0)));
    } else if (Map.class.isAssignableFrom(raw)) {
      schema
          .put("type", "object")
          .set("additionalProperties", value(key, Key.typeArgument(type, 1)));
    } else if (!KeyForms.inside(key).isEmpty()) {
      schema = object(KeyForms.inside(key));
      if (raw != Input.class && !CustomSyntax.class.isAssignableFrom(raw)) {
        schema.put("type", "object");
      } else if (raw == Sizes.class || raw == WorkTime.class) {
        // Its other object form has sizes or times for keys.
        schema.remove("required");
        schema.putObject("patternProperties").putObject("^[0-9]");
      }
    } else if (Number.class.isAssignableFrom(raw)) {
      schema = number(key.param(), raw == Double.class ? "number" : "integer");
    } else if (raw.isEnum() && !CustomSyntax.class.isAssignableFrom(raw)) {
      key.choices(raw).forEach(schema.putArray("enum")::add);
    } else if (raw == String.class && List.of("command", "env", "variables").contains(key.name())) {
      schema.putArray("type").add("string").add("number");
    } else if (raw == Boolean.class || raw == String.class) {
      schema.put("type", raw == Boolean.class ? "boolean" : "string");
    }
    return schema;
  }

  private static ObjectNode number(Param param, String numberType) {
    ObjectNode schema = NODES.objectNode();
    Unit unit = param.unit();
    if (unit == Unit.NONE || unit == Unit.CYCLES) {
      schema.put("type", numberType);
    } else {
      ArrayNode types = schema.putArray("type");
      types.add("string").add(numberType);
    }
    if (unit == Unit.TIME || unit == Unit.RATE || unit == Unit.FREQUENCY) {
      // Only zero needs no unit.
      return schema.put("minimum", 0).put("maximum", 0);
    }
    if (!param.min().isEmpty()) {
      schema.put("minimum", unit.parse(param.min()));
    }
    if (!param.max().isEmpty()) {
      schema.put("maximum", unit.parse(param.max()));
    }
    return schema;
  }
}
