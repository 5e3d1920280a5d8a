import { type ReactNode, useEffect, useRef } from "react";
import { MAX_SEARCH_LENGTH } from "../api/limits";
import { Form } from "./forms";

interface SearchFormProps {
  label: string;
  placeholder: string;
  /** What is being searched for, as the URL has it. */
  search: string | null;
  onSearch: (search: string | null) => void;
  /** More filters. */
  children?: ReactNode;
}

/** Searches on Enter, and stops searching as soon as it is emptied. */
export function SearchForm({ label, placeholder, search, onSearch, children }: SearchFormProps): ReactNode {
  // The back button changes the search too, and the field must follow it.
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (input.current) input.current.value = search ?? "";
  }, [search]);

  return (
    <Form className="row" onSubmit={(field) => onSearch(field("search").trim())}>
      <input
        ref={input}
        name="search"
        type="search"
        className="grow"
        aria-label={label}
        placeholder={placeholder}
        maxLength={MAX_SEARCH_LENGTH}
        onChange={({ target }) => {
          if (target.value === "" && search) onSearch(null);
        }}
      />
      <button>Search</button>
      {children}
    </Form>
  );
}
