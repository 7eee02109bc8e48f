package org.hcasim.lab.decode;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.hca.family.Families;
import org.hcasim.hca.inspect.Annotator;
import org.hcasim.hca.profile.Profiles;

/** A family whose descriptors can be decoded, and how a user or a log names it. */
record AdapterFamily(String name, Annotator annotator) {

  /** Matches the names of drivers that belong to none of the simulated families. */
  private static final Pattern FOREIGN =
      Pattern.compile(
          "\\b(?:mlx4|erdma|irdma|efa|hfi1|hns|qedr|cxgb4|ionic|mana|rxe|siw)(?![a-z])");

  static final ImmutableList<AdapterFamily> ALL =
      Families.inspectors().stream()
          .map(each -> new AdapterFamily(each.family().name(), each.annotator()))
          .collect(ImmutableList.toImmutableList());

  /** Finds a family by its own name, or by the name of one of its adapters. */
  static AdapterFamily typed(String typed) {
    List<String> names = ALL.stream().map(AdapterFamily::name).toList();
    String adapter = Names.match(typed, Profiles.names());
    String name =
        adapter == null ? Names.match(typed, names) : Profiles.named(adapter).family().name();
    if (name == null) {
      throw new BadInputException("--family: " + Names.unknown("family", typed, names));
    }
    return ALL.get(names.indexOf(name));
  }

  /** The families that the text names, or whose driver's messages it contains. */
  static List<AdapterFamily> shownIn(String text) {
    return ALL.stream()
        .filter(family -> family.annotator.logWords().stream().anyMatch(text::contains))
        .toList();
  }

  static boolean showsForeignDriver(String text) {
    return FOREIGN.matcher(text).find();
  }
}
