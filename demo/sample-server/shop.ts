export interface Product {
  sku: string;
  name: string;
  price: number;
  stock: number;
}

export interface OrderLine {
  sku: string;
  quantity: number;
}

export interface Quote {
  subtotal: number;
  shipping: number;
  total: number;
}

const FREE_SHIPPING_FROM = 50;
const SHIPPING = 4.5;

/** A small coffee shop, held in memory. */
export class Shop {
  private readonly products: Product[] = [
    { sku: 'BEAN-250', name: 'House blend beans, 250 g', price: 9, stock: 42 },
    { sku: 'BEAN-1KG', name: 'House blend beans, 1 kg', price: 30, stock: 11 },
    { sku: 'DRIP-02', name: 'Ceramic dripper', price: 24, stock: 7 },
    { sku: 'FILT-100', name: 'Paper filters, box of 100', price: 6, stock: 0 },
    { sku: 'MUG-STN', name: 'Stoneware mug', price: 14, stock: 19 },
  ];

  search(query: string): Product[] {
    return this.products.filter(({ sku, name }) => `${sku} ${name}`.toLowerCase().includes(query.toLowerCase()));
  }

  find(sku: string): Product {
    const product = this.products.find((candidate) => candidate.sku === sku);
    if (!product) throw new Error(`No product has the SKU "${sku}". Use search_products to find one.`);
    return product;
  }

  remove(sku: string): Product {
    const product = this.find(sku);
    this.products.splice(this.products.indexOf(product), 1);
    return product;
  }

  quote(lines: OrderLine[]): Quote {
    let subtotal = 0;
    for (const line of lines) {
      // The sample's one deliberate bug: this forgets `* line.quantity`.
      subtotal += this.find(line.sku).price;
    }
    const shipping = subtotal >= FREE_SHIPPING_FROM ? 0 : SHIPPING;
    return { subtotal, shipping, total: subtotal + shipping };
  }
}
