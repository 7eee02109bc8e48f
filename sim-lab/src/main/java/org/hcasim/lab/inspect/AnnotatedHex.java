package org.hcasim.lab.inspect;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.hcasim.core.Format;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.Annotation.Field;
import org.hcasim.lab.output.Columns;

/** A descriptor as text: each field's offset, bytes, name and value. */
public final class AnnotatedHex {
  private static final int ROW_BYTES = 16;
  private static final int WIDTH = 100;

  private AnnotatedHex() {}

  /** Bytes that no field names are shown too, unless they are zero. */
  public static String fields(Annotation annotation) {
    List<Field> fields = new ArrayList<>(annotation.fields());
    fields.sort(Comparator.comparingInt(Field::offset));
    boolean hasSegments = fields.stream().map(Field::segment).distinct().count() > 1;
    int headingWidth =
        hasSegments ? fields.stream().mapToInt(f -> f.segment().length() + 2).max().orElse(0) : 0;
    Columns table = new Columns();
    int shownTo = 0;
    String segment = "";
    for (Field field : fields) {
      addUnnamed(table, annotation, shownTo, field.offset());
      int end = field.offset() + field.lengthBytes();
      String heading = field.segment().equals(segment) ? "" : field.segment();
      String name =
          headingWidth == 0
              ? field.name()
              : Strings.padEnd(heading, headingWidth, ' ') + field.name();
      segment = field.segment();
      if (end <= shownTo) {
        table.add("", "", "", name, field.value());
      } else {
        addBytes(table, annotation, field.offset(), end, name, field.value());
        shownTo = end;
      }
    }
    addUnnamed(table, annotation, shownTo, annotation.lengthBytes());
    return table.toString();
  }

  public static String remarks(Annotation annotation, String indent) {
    StringBuilder text = new StringBuilder();
    annotation.notes().forEach(note -> text.append(paragraph(note, indent)));
    annotation.problems().forEach(odd -> text.append(paragraph("Warning: " + odd + ".", indent)));
    return text.toString();
  }

  public static String paragraph(String sentences, String indent) {
    return Format.wrap(indent, CharMatcher.is(' ').trimAndCollapseFrom(sentences, ' '), WIDTH)
        + "\n";
  }

  private static void addUnnamed(Columns table, Annotation annotation, int from, int to) {
    if (from < to && annotation.bytesAsHex(from, to - from).chars().anyMatch(c -> c != '0')) {
      addBytes(table, annotation, from, to, "(unused)", "");
    }
  }

  private static void addBytes(
      Columns table, Annotation annotation, int from, int to, String name, String value) {
    for (int at = from; at < to; at += ROW_BYTES) {
      String digits = annotation.bytesAsHex(at, Math.min(ROW_BYTES, to - at));
      table.add(
          "",
          Strings.padStart(Integer.toHexString(at), 2, '0'),
          String.join(" ", Splitter.fixedLength(2 * Integer.BYTES).split(digits)),
          at == from ? name : "",
          at == from ? value : "");
    }
  }
}
