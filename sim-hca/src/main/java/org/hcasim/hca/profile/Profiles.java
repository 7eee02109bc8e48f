package org.hcasim.hca.profile;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.hcasim.core.param.BadKeyException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.family.Families;
import org.jspecify.annotations.Nullable;

/**
 * Reads an adapter that is given as a built-in name, a file, or an object that overrides values of
 * either.
 */
public final class Profiles {
  private static final int FORMAT = 1;
  private static final int MAX_CHAIN = 8;

  /** Each is a JSON file beside this class. */
  private static final ImmutableList<String> BUILT_IN =
      ImmutableList.of(
          "infinihost",
          "infinihost-iii",
          "connect-ib",
          "connectx-4",
          "connectx-5",
          "connectx-6",
          "connectx-6-dx",
          "connectx-7",
          "connectx-8",
          "bluefield-3",
          "bcm57414",
          "thor",
          "thor2");

  /** A small run would spend a tenth of its time on reading these again. */
  private static final ImmutableMap<String, Supplier<Profile>> READ_ONCE =
      Maps.toMap(
          BUILT_IN,
          name -> Suppliers.memoize(() -> fromObject(resource(name), Path.of(""), 0, name)));

  private Profiles() {}

  public static List<String> names() {
    return BUILT_IN;
  }

  /** A built-in profile, or a profile file relative to the working directory. */
  public static Profile named(String nameOrFile) {
    return read(Input.of(TextNode.valueOf(nameOrFile), "adapter"), Path.of(""));
  }

  /** Files are found relative to {@code folder}. */
  public static Profile read(Input adapter, Path folder) {
    return read(adapter, folder, 0);
  }

  /** The values that an {@code adapter} object gives directly. They override all others. */
  public static @Nullable Input overrides(Input adapter) {
    return adapter.isObject() ? adapter.without(Params.keyNames(ProfileHeader.class)) : null;
  }

  private static Profile read(Input adapter, Path folder, int chain) {
    if (chain > MAX_CHAIN) {
      throw adapter.error(
          "profiles build on each other in a circle, or more than " + MAX_CHAIN + " deep");
    }
    if (adapter.isObject()) {
      return fromObject(adapter, folder, chain, null);
    }
    if (!adapter.isScalar()) {
      throw adapter.expected("a profile's name, a profile file or an object");
    }
    String typed = adapter.text();
    String name = Names.match(typed, BUILT_IN);
    if (name != null) {
      return Objects.requireNonNull(READ_ONCE.get(name)).get();
    }
    Path file = adapter.path(folder);
    if (!Files.isRegularFile(file)) {
      boolean meantFile = typed.contains("/") || Ascii.toLowerCase(typed).endsWith(".json");
      throw adapter.error(
          meantFile ? "no such profile file: " + file : Names.unknown("adapter", typed, names()));
    }
    return fromObject(JsonReader.read(file), file.resolveSibling(""), chain, null);
  }

  private static Profile fromObject(
      Input object, Path folder, int chain, @Nullable String builtIn) {
    Params.checkFormat(object, FORMAT);
    List<String> headerKeys = Params.keyNames(ProfileHeader.class);
    ProfileHeader header = Params.bind(ProfileHeader.class, object.only(headerKeys));
    Profile base =
        header.base() == null ? blank(object, header) : read(header.base(), folder, chain + 1);
    if (header.family() != null
        && !family(object, header.family()).name().equals(base.family().name())) {
      throw object.locate(
          new BadKeyException(
              "family",
              base.name() + " is of the family " + base.family().name() + "; leave this key out"));
    }
    List<String> allKeys = new ArrayList<>(headerKeys);
    allKeys.addAll(Profile.valueKeys(base.family()));
    Input direct = object.withKnownKeys(allKeys).without(headerKeys);

    Map<String, SourcedValues> sources = new LinkedHashMap<>(base.sources());
    sources.putAll(sources(header.figures()));
    sources.keySet().removeAll(paths(direct));
    Profile merged = base;
    for (SourcedValues figures : header.figures()) {
      merged = merged.overlaidWith(figures.values());
    }
    merged = merged.overlaidWith(direct);
    if (header.base() == null && paths(merged.values()).stream().noneMatch(HostValues::includes)) {
      SourcedValues host = HostValues.defaults();
      merged = merged.overlaidWith(host.values());
      sources.putAll(sources(List.of(host)));
    }
    String name = builtIn == null ? header.name() : builtIn;
    return new Profile(
        name == null || name.isEmpty() ? base.name() : name,
        Objects.requireNonNullElse(header.description(), base.description()),
        builtIn == null ? base.builtIn() : builtIn,
        base.family(),
        Objects.requireNonNullElse(header.partId(), base.partId()),
        Objects.requireNonNullElse(header.evidence(), base.evidence()),
        merged.values(),
        ImmutableMap.copyOf(sources));
  }

  private static Profile blank(Input object, ProfileHeader header) {
    if (header.family() == null) {
      throw object.error(
          "name the adapter to start from, as in \"profile\": \"connectx-6\"; or give a \"family\" and all its values");
    }
    return new Profile(
        "custom",
        "",
        null,
        family(object, header.family()),
        0,
        ProfileEvidence.UNSTATED,
        object.emptyObject(),
        ImmutableMap.of());
  }

  private static Family<?> family(Input object, String typed) {
    List<String> names = Families.all().stream().map(Family::name).toList();
    return Families.named(Objects.requireNonNullElse(Names.match(typed, names), typed))
        .orElseThrow(
            () ->
                object.locate(
                    new BadKeyException("family", Names.unknown("family", typed, names))));
  }

  private static Map<String, SourcedValues> sources(List<SourcedValues> groups) {
    Map<String, SourcedValues> sources = new LinkedHashMap<>();
    for (SourcedValues figures : groups) {
      for (String path : paths(figures.values())) {
        if (sources.put(path, figures) != null) {
          throw figures
              .values()
              .locate(
                  new BadKeyException(path, "an earlier group of figures gives it too; keep one"));
        }
      }
    }
    return sources;
  }

  static List<String> paths(Input values) {
    List<String> paths = new ArrayList<>();
    values
        .members()
        .forEach(
            (key, value) -> {
              if (key.equals(Profile.PCIE) || key.equals(Profile.CPU)) {
                value.members().keySet().forEach(inner -> paths.add(key + "." + inner));
              } else {
                paths.add(key);
              }
            });
    return paths;
  }

  static Input resource(String name) {
    URL resource = Resources.getResource(Profiles.class, name + ".json");
    try {
      return JsonReader.read(
          Resources.toString(resource, StandardCharsets.UTF_8), "profile " + name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
