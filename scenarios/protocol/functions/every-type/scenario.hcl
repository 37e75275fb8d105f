description = "A function takes and returns every type. Arguments are converted to it, unless it is dynamic."
requires    = "terraform >= 1.8 || tofu >= 1.7"

plan "call" {
  expect {
    output "results" {
      planned = {
        bool    = true
        number  = 123456789012345678901234567891
        string  = "1.5"
        list    = typed(list(string), ["1", null])
        set     = typed(set(string), ["a", "b"])
        map     = typed(map(string), { a = "true" })
        tuple   = ["1", 2]
        object  = { name = "1", value = typed(set(number), [1]) }
        dynamic = typed(tuple([number, string]), [1, "a"])
      }
    }
    call "CallFunction" {
      type    = "echo_bool"
      request = { arguments = [true] }
    }
  }
}
