// Stands in for package:intl, which a generated client needs only for a date with no time. The API has none.

class DateFormat {
  DateFormat(String pattern);
}
