package org.hcasim.lab.catalog;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Names;

/** The scenarios that ship in the jar, and the files that they name. */
public final class Examples {
  private static final String FOLDER = "org/hcasim/examples/";
  private static final String SUFFIX = ".json";

  /** By file name, such as {@code write-bw.json}. */
  private final ImmutableSortedMap<String, ClassPath.ResourceInfo> files;

  public Examples() {
    Map<String, ClassPath.ResourceInfo> found = new TreeMap<>();
    try {
      for (ClassPath.ResourceInfo resource :
          ClassPath.from(Examples.class.getClassLoader()).getResources()) {
        if (resource.getResourceName().startsWith(FOLDER)) {
          found.put(resource.getResourceName().substring(FOLDER.length()), resource);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the jar: " + e.getMessage(), e);
    }
    files = ImmutableSortedMap.copyOf(found);
  }

  /** Each example's name with its description. */
  public Map<String, String> descriptions() {
    Map<String, String> descriptions = new LinkedHashMap<>();
    for (String file : files.keySet()) {
      Input description =
          file.endsWith(SUFFIX) ? JsonReader.read(text(file), file).get("description") : null;
      descriptions.put(
          nameOf(file), description == null ? "A file that an example reads." : description.text());
    }
    return descriptions;
  }

  /** Whether a scenario has this name, with its suffix or not. */
  public boolean has(String name) {
    return files.containsKey(nameOf(name) + SUFFIX);
  }

  /** The file as it was written. The name may have its suffix or not. */
  public String text(String name) {
    String file = Names.match(nameOf(name) + SUFFIX, files.keySet());
    ClassPath.ResourceInfo resource = files.get(file == null ? name : file);
    if (resource == null) {
      throw new BadInputException(
          Names.unknown("example", name, files.keySet().stream().map(Examples::nameOf).toList()));
    }
    try {
      return resource.asCharSource(StandardCharsets.UTF_8).read();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the jar: " + e.getMessage(), e);
    }
  }

  private static String nameOf(String file) {
    return file.endsWith(SUFFIX) ? file.substring(0, file.length() - SUFFIX.length()) : file;
  }
}
